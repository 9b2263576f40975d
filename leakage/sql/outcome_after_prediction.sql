-- Grain: one row per label: its known samples that began early, and its events with and without an onset.
-- A label that is known for a sample has no onset before the prediction time. Where the onset came earlier, the
-- label must be null or the sample left out.
WITH known_labels AS (
    SELECT
        sample_id, prediction_time, substr(name, length('label_') + 1) AS label,
        value = 1 AND list_contains(getvariable('binary_labels'), label) AS is_event
    FROM (SELECT sample_id, prediction_time, COLUMNS('^label_')::DOUBLE FROM samples)
    UNPIVOT (value FOR name IN (COLUMNS('^label_')))
)
SELECT
    label, count(DISTINCT sample_id) FILTER (onset < prediction_time),
    count(onset) FILTER (is_event), count(*) FILTER (is_event AND onset IS NULL)
FROM outcomes JOIN known_labels USING (sample_id, label)
GROUP BY label
ORDER BY label;
