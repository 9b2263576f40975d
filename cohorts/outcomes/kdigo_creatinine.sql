-- Values are decimals, because in doubles 1.2 - 0.9 < 0.3.
CREATE VIEW creatinines AS
SELECT course_id, time, value::DECIMAL(9, 3) AS creatinine FROM measurements WHERE code = 'lab/creatinine';

-- Grain: one row per course that has a baseline: the source's own, or the last value of the year before the operation.
CREATE TABLE creatinine_baselines AS
WITH last_preoperative AS (
    SELECT course_id, arg_max(creatinine, (time, creatinine)) AS creatinine
    FROM creatinines JOIN courses USING (course_id)
    WHERE time >= operated_at - INTERVAL 365 DAYS AND time < operated_at
    GROUP BY course_id
)
SELECT course_id, coalesce(recorded.creatinine::DECIMAL(9, 3), last_preoperative.creatinine) AS baseline
FROM last_preoperative FULL JOIN recorded_baselines AS recorded USING (course_id);

-- Grain: one row per course and creatinine, with its KDIGO 2012 stage, or null if there is nothing to compare it with.
-- A value is compared with the lowest of the previous 48 hours and 7 days. The baseline takes part as if measured at
-- the operation's end, however old.
CREATE TABLE creatinine_stages AS
WITH compared AS (
    SELECT
        course_id, time, creatinine,
        least(
            min(creatinine) OVER (by_time RANGE BETWEEN INTERVAL 48 HOURS PRECEDING AND INTERVAL 1 SECOND PRECEDING),
            CASE WHEN time BETWEEN operated_at AND gap_until + INTERVAL 48 HOURS THEN baseline END
        ) AS lowest_48h,
        least(
            min(creatinine) OVER (by_time RANGE BETWEEN INTERVAL 7 DAYS PRECEDING AND INTERVAL 1 SECOND PRECEDING),
            CASE WHEN time BETWEEN operated_at AND gap_until + INTERVAL 7 DAYS THEN baseline END
        ) AS lowest_7d
    FROM creatinines JOIN courses USING (course_id) LEFT JOIN creatinine_baselines USING (course_id)
    WHERE time >= watched_from - INTERVAL 7 DAYS
    WINDOW by_time AS (PARTITION BY course_id ORDER BY time)
)
SELECT course_id, time, CASE
    WHEN lowest_7d IS NULL THEN NULL
    WHEN creatinine >= 3 * lowest_7d THEN 3
    WHEN creatinine >= 4 AND (creatinine >= 1.5 * lowest_7d OR creatinine >= lowest_48h + 0.3) THEN 3
    WHEN creatinine >= 2 * lowest_7d THEN 2
    WHEN creatinine >= 1.5 * lowest_7d OR creatinine >= lowest_48h + 0.3 THEN 1
    ELSE 0
END AS stage
FROM compared;

INSERT INTO findings (course_id, outcome, time, evidence, value)
SELECT course_id, 'aki', time, 'creatinine, stage ' || stage, stage FROM creatinine_stages WHERE stage > 0;

-- Kidney injury would have been seen only in a window with a creatinine that can be staged.
INSERT INTO findings (course_id, outcome, finding, time)
SELECT course_id, 'aki', 'observed', time FROM creatinine_stages WHERE stage IS NOT NULL AND NOT getvariable('coded_events');
