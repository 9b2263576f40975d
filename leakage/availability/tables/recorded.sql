-- Grain: one row per operation: its patient, and all that each declared column may depend on.
CREATE OR REPLACE TEMP VIEW recorded AS
SELECT
    operation_id AS encounter_id, patient_id AS timeline, patient_id AS patient, procedure_group,
    age, sex, NULL AS ethnicity, emergency, operation, NULL AS operation_type, department,
    date_trunc('day', started_at) AS known_from
FROM operations;

CREATE OR REPLACE TEMP VIEW recorded_groups AS SELECT encounter_id, procedure_group, known_from FROM recorded;
