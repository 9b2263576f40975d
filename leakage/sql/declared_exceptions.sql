-- Grain: one row per kind of fault.
-- A declared column may recode its raw value in any way, but two samples with the same raw value must agree: then it
-- carries nothing else. A procedure group must be one that the raw tables give for the encounter.
-- What describes the operation is known only from the start of its day, unless the spec says that it was planned.
WITH declared AS MATERIALIZED (
    FROM samples JOIN recorded USING (encounter_id)
), groups AS (
    SELECT sample_id, prediction_time, min(known_from) AS known_from
    FROM samples LEFT JOIN recorded_groups
        ON samples.encounter_id = recorded_groups.encounter_id AND declared_procedure_group::VARCHAR = procedure_group
    WHERE declared_procedure_group IS NOT NULL
    GROUP BY sample_id, prediction_time
), pairs AS (
    SELECT unnest([
        {name: 'age', raw: age::VARCHAR, value: declared_age::VARCHAR},
        {name: 'sex', raw: sex::VARCHAR, value: declared_sex::VARCHAR},
        {name: 'ethnicity', raw: ethnicity::VARCHAR, value: declared_ethnicity::VARCHAR},
        {name: 'emergency', raw: emergency::VARCHAR, value: declared_emergency::VARCHAR},
        {name: 'operation', raw: operation::VARCHAR, value: declared_operation::VARCHAR},
        {name: 'operation_type', raw: operation_type::VARCHAR, value: declared_operation_type::VARCHAR},
        {name: 'department', raw: department::VARCHAR, value: declared_department::VARCHAR}
    ], recursive := true)
    FROM declared
), ambiguous AS (
    SELECT name, count(*) AS samples FROM pairs GROUP BY name, raw HAVING count(DISTINCT [value]) > 1
)
SELECT 'samples whose declared_' || name || ' depends on more than its raw column', sum(samples)::BIGINT
FROM ambiguous GROUP BY name
UNION ALL SELECT 'samples whose declared_procedure_group is not a group of their encounter', count(*)
FROM groups WHERE known_from IS NULL
UNION ALL SELECT 'samples that are told of an operation before its day', count(DISTINCT sample_id)
FROM (
    SELECT sample_id FROM groups WHERE prediction_time < known_from
    UNION ALL
    SELECT sample_id FROM declared
    WHERE prediction_time < known_from
        AND concat(declared_emergency, declared_operation, declared_operation_type, declared_department) <> ''
)
WHERE NOT getvariable('planned');
