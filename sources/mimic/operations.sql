-- Grain: one row per (icd_code, icd_version) in procedures_icd. Only an operation has a group.
CREATE OR REPLACE TABLE procedure_codes AS
WITH billed_codes AS (
    SELECT DISTINCT icd_code, icd_version FROM procedures_icd
)
SELECT
    icd_code,
    icd_version,
    coalesce(CASE icd_version WHEN 9 THEN is_icd9_operation(icd_code) WHEN 10 THEN is_icd10_operation(icd_code) END, false)
        AS is_operation,
    CASE WHEN is_operation THEN if(icd_version = 9, group_of_icd9(icd_code), group_of_icd10(icd_code)) END
        AS procedure_group
FROM billed_codes;
