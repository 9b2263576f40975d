-- Grain: one row per label and reason why it is 1 or unknown, or why a 0 passes over one of its parts.
-- A label of 1 is listed under every kind of evidence that it has, joined, so "urine output" means that alone.
WITH kinds AS (
    SELECT sample_id, label, array_to_string(list_sort(list(DISTINCT split_part(evidence, ',', 1))), ' + ') AS evidence
    FROM judged
    WHERE is_event AND is_own AND label IN (SELECT label FROM label_outcomes GROUP BY label HAVING count(*) = 1)
    GROUP BY sample_id, label
), reasons AS (
    SELECT label, happened, CASE
        WHEN happened IS NULL THEN split_part(labelled.evidence, ',', 1)
        WHEN label IN (SELECT label FROM label_outcomes) THEN
            coalesce(kinds.evidence, 'first shown by ' || split_part(labelled.evidence, ',', 1))
        ELSE labelled.evidence
    END AS reason
    FROM labelled LEFT JOIN kinds USING (sample_id, label)
    WHERE if(happened IS NULL, value IS NULL, happened = 1 AND list_contains(getvariable('binary_labels'), label))
    UNION ALL
    SELECT label, happened, outcome || ' passed over: ' || if(state = 'not at risk', state, 'not observed')
    FROM labelled JOIN parts USING (sample_id, label)
    WHERE happened = 0 AND is_own AND (state = 'not at risk' OR NOT is_seen)
)
SELECT label, coalesce(happened::VARCHAR, 'unknown') AS state, coalesce(reason, 'not given'), count(*)
FROM reasons
GROUP BY ALL
ORDER BY ALL
