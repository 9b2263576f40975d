-- Grain: one row per kind of fault.
-- Both of an event's times lie strictly before its sample's prediction time. A null proves nothing, so it is a fault.
WITH late_events AS (
    SELECT
        count(*) FILTER ((available_at < prediction_time) IS NOT TRUE) AS known_late,
        count(*) FILTER (available_at < prediction_time AND time >= prediction_time) AS happened_late
    FROM visible_events LEFT JOIN samples USING (sample_id)
), rows_per_sample AS (
    SELECT count(*) FILTER (is_sample) AS sample_rows, count(*) FILTER (NOT is_sample) AS feature_rows
    FROM (SELECT sample_id, true AS is_sample FROM samples UNION ALL SELECT sample_id, false FROM features)
    GROUP BY sample_id
)
SELECT 'events not known before the prediction time', known_late FROM late_events
UNION ALL SELECT 'events that happened at or after the prediction time', happened_late FROM late_events
UNION ALL SELECT 'samples without a prediction time', count(*) FROM samples WHERE prediction_time IS NULL
UNION ALL SELECT 'sample ids without exactly one sample and one row of features', count(*)
FROM rows_per_sample WHERE sample_rows <> 1 OR feature_rows <> 1;
