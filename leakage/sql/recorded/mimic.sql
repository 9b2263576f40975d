-- Grain: one row per admission: its patient, and all that each declared column may depend on.
CREATE OR REPLACE TEMP VIEW recorded AS
WITH billed_groups AS (
    SELECT hadm_id, list(DISTINCT procedure_group) AS procedure_groups
    FROM procedures_icd JOIN procedure_codes USING (icd_code, icd_version)
    GROUP BY hadm_id
)
SELECT
    hadm_id AS encounter_id, subject_id AS timeline, subject_id AS patient, procedure_groups,
    anchor_age + year(admittime) - anchor_year AS age, gender AS sex, race AS ethnicity, admission_type AS emergency,
    NULL AS operation, NULL AS operation_type, NULL AS department
FROM admissions LEFT JOIN patients USING (subject_id) LEFT JOIN billed_groups USING (hadm_id);
