-- Grain: one row per label that a billing code or a problem list can make 1, with how many rest on nothing else.
WITH positives AS (
    SELECT label, bool_and(is_code OR judged.evidence = 'problem list') AS is_code_alone
    FROM labelled JOIN parts USING (sample_id, label) JOIN judged USING (sample_id, label, outcome, is_own)
    WHERE happened = 1 AND is_own AND state = 'event' AND is_event
    GROUP BY sample_id, label
)
SELECT label, count(*), share(count(*) FILTER (is_code_alone), count(*))
FROM positives
WHERE label IN (SELECT label FROM label_outcomes SEMI JOIN outcome_codes USING (outcome))
GROUP BY label
ORDER BY label
