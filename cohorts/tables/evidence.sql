-- Grain: one row per binary label and reason why it is 1 or unknown.
-- A label of 1 is listed under every kind of evidence that it has, joined, so "urine output" means that alone.
WITH kinds AS (
    SELECT sample_id, label, array_to_string(list_sort(list(DISTINCT split_part(evidence, ',', 1))), ' + ') AS evidence
    FROM judged
    WHERE is_event AND label IN (SELECT label FROM label_outcomes GROUP BY label HAVING count(*) = 1)
    GROUP BY sample_id, label
)
SELECT
    label, coalesce(happened::VARCHAR, 'unknown') AS state,
    CASE
        WHEN happened IS NULL THEN split_part(labelled.evidence, ',', 1)
        WHEN label IN (SELECT label FROM label_outcomes) THEN coalesce(kinds.evidence, 'any of its parts')
        ELSE labelled.evidence
    END AS reason,
    count(*)
FROM labelled LEFT JOIN kinds USING (sample_id, label)
WHERE list_contains(getvariable('binary_labels'), label) AND happened IS DISTINCT FROM 0
GROUP BY ALL
ORDER BY ALL
