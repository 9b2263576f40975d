-- Grain: one row per row of a cohort's SQL and prediction time. `given_time` is the SQL's own.
-- A spec that repeats its prediction has a time at each of its hours, while the patient is alive and in hospital.
CREATE MACRO prediction_times(given) AS TABLE
WITH turns AS (
    SELECT unnest(getvariable('hours')) AS hours, generate_subscripts(getvariable('hours'), 1) - 1 AS turn
), timed AS (
    SELECT
        own.* REPLACE (own.prediction_time::TIMESTAMP + to_hours(hours) AS prediction_time),
        own.prediction_time::TIMESTAMP AS given_time, turn
    FROM query_table(given) AS own, turns
    WHERE isfinite(own.prediction_time)
)
SELECT timed.*
FROM timed JOIN encounters USING (encounter_id)
WHERE NOT getvariable('repeats') OR coalesce(prediction_time < least(discharged_at, died_at), true);
