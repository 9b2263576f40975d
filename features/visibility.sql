-- Grain: one row per sample and event that it may see.
-- An event is visible if it was available strictly before the prediction time, had not been revised by then, and
-- happened within its category's look-back window, whose far end is included. A sample with no prediction time is
-- descriptive, and sees the last revision of everything.
CREATE OR REPLACE TABLE visible_events AS
WITH cuts AS (
    SELECT sample_id, timeline_id, prediction_time, coalesce(prediction_time, TIMESTAMP 'infinity') AS cut FROM samples
), known_events AS (
    SELECT sample_id, time, available_at, code, value
    FROM events JOIN cuts USING (timeline_id)
    WHERE available_at < cut
        AND (superseded_at IS NULL OR superseded_at >= cut)
        AND coalesce(time >= prediction_time - look_back(code), true)
), declarations AS (
    -- The declared exceptions: recorded late, but known beforehand. A cohort may lack any of these columns.
    FROM samples
    UNION ALL BY NAME
    SELECT
        NULL AS declared_age, NULL AS declared_sex, NULL AS declared_ethnicity, NULL AS declared_emergency,
        NULL AS declared_procedure_group, NULL AS declared_operation, NULL AS declared_operation_type,
        NULL AS declared_department
    WHERE false
), declared_events AS (
    SELECT sample_id, prediction_time - INTERVAL 1 SECOND AS time, unnest([
        {code: if(declared_age IS NULL, NULL, 'demographic/age'), value: declared_age::DOUBLE},
        {code: if(declared_emergency IS NULL, NULL, 'declared/emergency'), value: declared_emergency::DOUBLE},
        {code: 'demographic/sex/' || declared_sex, value: NULL},
        {code: 'demographic/ethnicity/' || declared_ethnicity, value: NULL},
        {code: 'declared/procedure_group/' || declared_procedure_group, value: NULL},
        {code: 'declared/operation/' || declared_operation, value: NULL},
        {code: 'declared/operation_type/' || declared_operation_type, value: NULL},
        {code: 'declared/department/' || declared_department, value: NULL}
    ], recursive := true)
    FROM declarations
)
FROM known_events
UNION ALL
SELECT sample_id, time, time, code, value FROM declared_events WHERE code IS NOT NULL;
