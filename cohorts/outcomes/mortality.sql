-- Death. MIMIC-IV knows it for a year after discharge; VitalDB gives it no time; eICU may leave the status blank.
INSERT INTO findings BY NAME
SELECT
    sample_id, 'mortality' AS outcome, if(died_at < followed_from, 'present', 'event') AS finding, died_at AS time,
    died_in_hospital AS in_stay, if(died_in_hospital, 'death in hospital', 'death after discharge') AS evidence
FROM followed
WHERE died_in_hospital OR died_at IS NOT NULL
UNION ALL
SELECT sample_id, 'mortality', 'observed', NULL, true, NULL FROM followed WHERE died_in_hospital IS NOT NULL;
