-- Grain: one row per sample. A user's own features, for timing the audit.
SELECT sample_id, count(valuenum) AS results, max(valuenum) AS highest
FROM samples
LEFT JOIN labevents ON labevents.subject_id = samples.subject_id AND greatest(charttime, storetime) < prediction_time
GROUP BY sample_id
