-- Grain: one row per operation of the plain tables. No criterion is applied, and no outcome is read.
-- Staging has already moved each start to its prediction time. `declared` lists the facts that the model's cohort saw.
CREATE TABLE samples AS
SELECT
    row_number() OVER (ORDER BY encounter_id) - 1 AS sample_id, subject_id, encounter_id, timeline_id,
    operated_at AS prediction_time, own_patient_id, own_operation_id, operation, procedure_group,
    if('demographics' IN getvariable('declared'), age, NULL) AS declared_age,
    if('demographics' IN getvariable('declared'), sex, NULL) AS declared_sex,
    if('urgency' IN getvariable('declared'), emergency, NULL) AS declared_emergency,
    if('procedure_group' IN getvariable('declared'), procedure_group, NULL) AS declared_procedure_group,
    if('operation' IN getvariable('declared'), operation, NULL) AS declared_operation,
    if('department' IN getvariable('declared'), department, NULL) AS declared_department,
    NULL::VARCHAR AS declared_ethnicity, NULL::VARCHAR AS declared_operation_type
FROM encounters JOIN own_ids USING (subject_id, encounter_id);

-- Grain: one row per sample and thing in its records that the model is not shown as it was given.
CREATE VIEW passed_over AS
SELECT sample_id, code AS input, 'out_of_range' AS problem, value::VARCHAR AS value, 'left out: ' || fault AS note
FROM candidate_events JOIN samples USING (timeline_id)
WHERE fault IS NOT NULL AND code IS NOT NULL AND coalesce(available_at < prediction_time, true)
UNION ALL
SELECT sample_id, code, 'missing', value::VARCHAR, 'left out: it counts as known only from ' || available_at
FROM events JOIN samples USING (timeline_id)
WHERE time < prediction_time AND available_at >= prediction_time
UNION ALL
SELECT sample_id, 'procedure_group', 'assumed', operation, 'in the group other. `periop map` can place it'
FROM samples WHERE procedure_group = 'other';
