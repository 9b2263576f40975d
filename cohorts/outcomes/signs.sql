-- A sign from the week before the operation until counts_from shows a condition that was there already.
INSERT INTO findings
SELECT
    sample_id, outcome, if(time < counts_from, 'present', 'event'), time, coalesce(time <= stay_until, true),
    if(time < counts_from, 'already evident: ', '') || evidence, value
FROM signs JOIN followed USING (sample_id)
WHERE time BETWEEN least(operated_at, counts_from) - INTERVAL 7 DAYS AND followed_until
    AND (time < counts_from OR NOT getvariable('coded_events'));
