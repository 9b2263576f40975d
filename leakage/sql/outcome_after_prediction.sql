-- Grain: one row per label that has a fault.
-- A label that is known for a sample has no onset before the prediction time. Where the onset came earlier, the
-- label must be null or the sample left out.
WITH known_labels AS (
    SELECT sample_id, prediction_time, substr(name, length('label_') + 1) AS label
    FROM (SELECT sample_id, prediction_time, COLUMNS('^label_')::DOUBLE FROM samples)
    UNPIVOT (value FOR name IN (COLUMNS('^label_')))
)
SELECT 'samples whose ' || label || ' began before the prediction time', count(DISTINCT sample_id)
FROM outcomes JOIN known_labels USING (sample_id, label)
WHERE onset < prediction_time
GROUP BY label;
