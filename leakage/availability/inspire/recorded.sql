-- Grain: one row per operation: its patient, and all that each declared column may depend on.
-- What describes it is known from its date. Anaesthesia may have begun the day before.
CREATE OR REPLACE TEMP VIEW recorded AS
SELECT
    op_id AS encounter_id, subject_id AS timeline, subject_id AS patient, procedure_group,
    age, sex, NULL AS ethnicity, emop AS emergency, NULL AS operation, NULL AS operation_type, department,
    TIMESTAMP '2100-01-01' + to_minutes(least(opdate, anstart_time, opstart_time)) AS known_from
FROM operations LEFT JOIN procedure_codes USING (icd10_pcs);

CREATE OR REPLACE TEMP VIEW recorded_groups AS SELECT encounter_id, procedure_group, known_from FROM recorded;
