-- One ICU day or more, which has no time.
INSERT INTO findings (sample_id, outcome, finding, evidence)
SELECT sample_id, 'icu_stay', finding, 'ICU days'
FROM followed, (VALUES ('event'), ('observed')) AS _(finding)
WHERE icu_days >= if(finding = 'event', 1, 0);
