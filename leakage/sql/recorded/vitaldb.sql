-- Grain: one row per case: its patient, and all that each declared column may depend on.
CREATE OR REPLACE TEMP VIEW recorded AS
WITH operations AS (
    SELECT opname, optype, [vitaldb_procedure_group(opname, optype)] AS procedure_groups
    FROM (SELECT DISTINCT opname, optype FROM clinical_data)
)
SELECT
    caseid AS encounter_id, caseid AS timeline, subjectid AS patient, procedure_groups,
    age, sex, NULL AS ethnicity, emop AS emergency, cases.opname AS operation, cases.optype AS operation_type, department
FROM clinical_data AS cases
LEFT JOIN operations ON (cases.opname, cases.optype) IS NOT DISTINCT FROM (operations.opname, operations.optype);
