-- Grain: one event per arrival in a care unit. A discharge is none, though version 3 gives it the unit UNKNOWN.
-- Available: at intime. outtime is the future.
CREATE OR REPLACE VIEW transfers_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, intime AS time, intime AS available_at,
    'encounter/unit/' || coalesce(kind, 'other') AS code,
    CASE WHEN kind IS NULL THEN 'unknown care unit: ' || careunit END AS remark
FROM transfers LEFT JOIN care_unit_kinds USING (careunit)
WHERE subject_id IN (FROM timelines) AND careunit IS NOT NULL AND eventtype IS DISTINCT FROM 'discharge';
