-- Grain: one row per sample, with every declared column. Those that the cohort lacks are null.
CREATE OR REPLACE TEMP VIEW declarations AS
FROM samples
UNION ALL BY NAME
SELECT unnest({
    declared_age: NULL, declared_sex: NULL, declared_ethnicity: NULL, declared_emergency: NULL,
    declared_procedure_group: NULL, declared_operation: NULL, declared_operation_type: NULL, declared_department: NULL
})
WHERE false;
