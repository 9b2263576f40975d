-- Days to discharge alive, from the operation or from a later prediction time. A death cuts the stay short, and leaves
-- its length unknown. So does a mistyped date, which shows as a negative stay or one of over ten years.
INSERT INTO findings (sample_id, outcome, finding, time, in_stay, evidence, value)
SELECT
    sample_id, 'los_days', finding,
    CASE WHEN finding = 'event' THEN greatest(discharged_at, followed_from + INTERVAL 1 SECOND) END,
    true, 'discharge', days_to_discharge
FROM followed, (VALUES ('event'), ('observed')) AS _(finding)
WHERE NOT died_in_hospital AND days_to_discharge BETWEEN 0 AND 3650;

-- A stay of over 7 days has no one onset. A death within the 7 days leaves it unknown.
INSERT INTO findings (sample_id, outcome, finding, evidence)
SELECT sample_id, 'long_stay', finding, 'discharge'
FROM followed, (VALUES ('event'), ('observed')) AS _(finding)
WHERE days_to_discharge BETWEEN 0 AND 3650 AND (days_to_discharge > 7 OR (finding = 'observed' AND NOT died_in_hospital));
