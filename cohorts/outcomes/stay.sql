-- Days from the operation to discharge alive. A death cuts the stay short, and leaves its length unknown.
-- So does a mistyped date, which shows as a negative stay or one of over ten years.
INSERT INTO findings BY NAME
SELECT
    sample_id, 'los_days' AS outcome, 'event' AS finding, greatest(discharged_at, followed_from) AS time,
    true AS in_stay, 'discharge' AS evidence,
    CASE getvariable('source')
        WHEN 'mimic' THEN date_diff('day', operated_at, discharged_at)
        WHEN 'eicu' THEN date_diff('minute', operated_at, discharged_at) / 1440
        ELSE stay_days
    END AS value
FROM followed
WHERE NOT died_in_hospital AND value BETWEEN 0 AND 3650;
