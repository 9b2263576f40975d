-- Grain: one row per case: its patient, and all that each declared column may depend on.
-- adm is a midnight, so it tells when the operation's day began. Anaesthesia may have begun the day before.
CREATE OR REPLACE TEMP VIEW recorded AS
WITH operations AS (
    SELECT opname, optype, vitaldb_procedure_group(opname, optype) AS procedure_group
    FROM (SELECT DISTINCT opname, optype FROM clinical_data)
)
SELECT
    caseid AS encounter_id, caseid AS timeline, subjectid AS patient, procedure_group,
    age, sex, NULL AS ethnicity, emop AS emergency, cases.opname AS operation, cases.optype AS operation_type, department,
    TIMESTAMP '2100-01-01' + to_seconds(least(anestart, -fmod(-adm, 86400), 0)) AS known_from
FROM clinical_data AS cases
LEFT JOIN operations ON (cases.opname, cases.optype) IS NOT DISTINCT FROM (operations.opname, operations.optype);

CREATE OR REPLACE TEMP VIEW recorded_groups AS SELECT encounter_id, procedure_group, known_from FROM recorded;
