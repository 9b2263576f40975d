-- Grain: one row per kidney label with events among samples that had no creatinine, and so could not have been 0.
-- The last column is the label's share among the others, which is free of that selection.
WITH kidney_labels AS (
    SELECT sample_id, label, coalesce(bool_or(finding = 'observed' AND in_window), false) AS measured
    FROM judged
    GROUP BY sample_id, label
    HAVING bool_and(outcome = 'aki')
)
SELECT
    label,
    count(*) FILTER (happened = 1 AND NOT measured) AS unmeasured_events,
    share(count(*) FILTER (happened = 1 AND measured), count(happened) FILTER (measured))
FROM labelled JOIN kidney_labels USING (sample_id, label)
WHERE NOT getvariable('coded_events')
GROUP BY label
HAVING unmeasured_events > 0
ORDER BY label
