-- Grain: one row per sample and charting of urine that ends 6 charted hours, with its KDIGO 2012 stage.
-- A volume covers the time since the last charting. A gap is not zero urine: one of over 4 hours starts a new run,
-- and no window reaches across runs. Irrigant is subtracted from the next output, and if that leaves less than
-- nothing, some is still in the bladder and a new run starts too.
CREATE TABLE urine_stages AS
WITH moments AS (
    SELECT sample_id, time, sum(ml::DECIMAL(12, 2)) AS ml, bool_or(ml >= 0) AS has_output FROM urine GROUP BY ALL
), totals AS (
    SELECT sample_id, time, sum(ml) OVER (PARTITION BY sample_id ORDER BY time) AS total_ml
    FROM moments
    QUALIFY has_output
), chartings AS (
    SELECT *, time - lag(time) OVER by_time > INTERVAL 4 HOURS OR total_ml < lag(total_ml) OVER by_time AS starts_run
    FROM totals
    WINDOW by_time AS (PARTITION BY sample_id ORDER BY time)
), runs AS MATERIALIZED (
    SELECT *, count(*) FILTER (starts_run) OVER (PARTITION BY sample_id ORDER BY time) AS run FROM chartings
), windows AS (
    -- Each is the shortest charted span that is at least as long as its hours.
    SELECT
        later.sample_id, later.time, hours, later.total_ml - earlier.total_ml AS ml,
        date_diff('second', earlier.time, later.time) AS seconds
    FROM (SELECT *, time - to_hours(hours) AS latest_start FROM runs, (VALUES (6), (12), (24)) AS _(hours)) AS later
    ASOF JOIN runs AS earlier
        ON later.sample_id = earlier.sample_id AND later.run = earlier.run AND later.latest_start >= earlier.time
), weights AS (
    SELECT sample_id, arg_min(value, (time, value))::DECIMAL(6, 2) AS kg
    FROM measurements JOIN followed USING (sample_id)
    WHERE code = 'demographic/weight' AND time >= operated_at - INTERVAL 30 DAYS
    GROUP BY sample_id
)
SELECT sample_id, time, max(CASE
    WHEN (hours = 24 AND ml * 3600 < 0.3 * kg * seconds) OR (hours = 12 AND ml = 0) THEN 3
    WHEN hours = 12 AND ml * 3600 < 0.5 * kg * seconds THEN 2
    WHEN hours = 6 AND ml * 3600 < 0.5 * kg * seconds THEN 1
    ELSE 0
END) AS stage
FROM windows JOIN weights USING (sample_id)
GROUP BY sample_id, time;

INSERT INTO signs SELECT sample_id, 'aki', time, 'urine output', stage FROM urine_stages WHERE stage > 0;
