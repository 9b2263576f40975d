-- Grain: one row per course and charting of urine that ends 6 charted hours, with its KDIGO 2012 stage.
-- A volume covers the time since the last charting. A gap is not zero urine: one of over 4 hours starts a new run,
-- and no window reaches across runs. Irrigant is subtracted from the next output, and if that leaves less than
-- nothing, some is still in the bladder and a new run starts too.
CREATE MACRO is_under(ml_per_kg_hour, ml, kg, span) AS ml * 3600 < ml_per_kg_hour * kg * epoch(span)::BIGINT;

CREATE TABLE urine_stages AS
WITH moments AS (
    SELECT course_id, time, sum(ml::DECIMAL(12, 2)) AS ml, bool_or(ml >= 0) AS has_output FROM urine GROUP BY ALL
), totals AS (
    SELECT course_id, time, sum(ml) OVER (PARTITION BY course_id ORDER BY time) AS total_ml
    FROM moments
    QUALIFY has_output
), chartings AS (
    SELECT *, time - lag(time) OVER by_time > INTERVAL 4 HOURS OR total_ml < lag(total_ml) OVER by_time AS starts_run
    FROM totals
    WINDOW by_time AS (PARTITION BY course_id ORDER BY time)
), runs AS (
    SELECT *, count(*) FILTER (starts_run) OVER (PARTITION BY course_id ORDER BY time) AS run FROM chartings
), windows AS (
    -- Each is the shortest charted span that is at least as long as its hours. Within a run the total only grows.
    SELECT
        course_id, time,
        total_ml - max(total_ml) OVER before_6h AS ml_6h, time - max(time) OVER before_6h AS span_6h,
        total_ml - max(total_ml) OVER before_12h AS ml_12h, time - max(time) OVER before_12h AS span_12h,
        total_ml - max(total_ml) OVER before_24h AS ml_24h, time - max(time) OVER before_24h AS span_24h
    FROM runs
    WINDOW
        by_time AS (PARTITION BY course_id, run ORDER BY time),
        before_6h AS (by_time RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 6 HOURS PRECEDING),
        before_12h AS (by_time RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 12 HOURS PRECEDING),
        before_24h AS (by_time RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 24 HOURS PRECEDING)
), weights AS (
    SELECT course_id, arg_min(value, (time, value))::DECIMAL(6, 2) AS kg
    FROM measurements JOIN courses USING (course_id)
    WHERE code = 'demographic/weight' AND time >= operated_at - INTERVAL 30 DAYS
    GROUP BY course_id
)
SELECT course_id, time, CASE
    WHEN is_under(0.3, ml_24h, kg, span_24h) OR ml_12h = 0 THEN 3
    WHEN is_under(0.5, ml_12h, kg, span_12h) THEN 2
    WHEN is_under(0.5, ml_6h, kg, span_6h) THEN 1
    ELSE 0
END AS stage
FROM windows JOIN weights USING (course_id)
WHERE span_6h IS NOT NULL;

INSERT INTO findings (course_id, outcome, time, evidence, value)
SELECT course_id, 'aki', time, 'urine output, stage ' || stage, stage FROM urine_stages WHERE stage > 0;
