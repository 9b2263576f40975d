-- Grain: one row per icd10_pcs. It lacks the device and qualifier, which are taken to be none.
CREATE OR REPLACE TABLE procedure_codes AS
SELECT icd10_pcs, group_of_icd10(icd10_pcs || 'ZZ') AS procedure_group FROM (SELECT DISTINCT icd10_pcs FROM operations);
