CREATE OR REPLACE TEMP VIEW recorded AS
SELECT
    stay AS encounter_id, patient AS timeline, patient, age, NULL AS sex, NULL AS ethnicity, NULL AS emergency, operation,
    NULL AS operation_type, NULL AS department, date_trunc('day', operated) AS known_from
FROM stays;

CREATE OR REPLACE TEMP VIEW recorded_groups AS
SELECT encounter_id, clinic_group(operation) AS procedure_group, known_from FROM recorded;
