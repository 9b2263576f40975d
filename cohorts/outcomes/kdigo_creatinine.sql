-- Grain: one row per sample and creatinine, with its KDIGO 2012 stage, or null if there is nothing to compare it with.
-- A value is compared with the lowest of the previous 48 hours and 7 days. The baseline, which is the source's own or
-- the last value of the year before the operation, takes part as if measured at the operation's end, however old.
-- Values are decimals, because in doubles 1.2 - 0.9 < 0.3.
CREATE TABLE creatinine_stages AS
WITH creatinines AS (
    SELECT sample_id, time, value::DECIMAL(9, 3) AS creatinine FROM measurements WHERE code = 'lab/creatinine'
), last_preoperative AS (
    SELECT sample_id, arg_max(creatinine, (time, creatinine)) AS creatinine
    FROM creatinines JOIN followed USING (sample_id)
    WHERE time < operated_at
    GROUP BY sample_id
), baselines AS (
    SELECT sample_id, coalesce(recorded.creatinine::DECIMAL(9, 3), last_preoperative.creatinine) AS baseline
    FROM last_preoperative FULL JOIN recorded_baselines AS recorded USING (sample_id)
), compared AS (
    SELECT
        sample_id, time, creatinine,
        least(
            min(creatinine) OVER (by_time RANGE BETWEEN INTERVAL 48 HOURS PRECEDING AND INTERVAL 1 SECOND PRECEDING),
            CASE WHEN time BETWEEN operated_at AND counts_from + INTERVAL 48 HOURS THEN baseline END
        ) AS lowest_48h,
        least(
            min(creatinine) OVER (by_time RANGE BETWEEN INTERVAL 7 DAYS PRECEDING AND INTERVAL 1 SECOND PRECEDING),
            CASE WHEN time BETWEEN operated_at AND counts_from + INTERVAL 7 DAYS THEN baseline END
        ) AS lowest_7d
    FROM creatinines JOIN followed USING (sample_id) LEFT JOIN baselines USING (sample_id)
    WHERE time >= operated_at - INTERVAL 14 DAYS
    WINDOW by_time AS (PARTITION BY sample_id ORDER BY time)
)
SELECT sample_id, time, CASE
    WHEN lowest_7d IS NULL THEN NULL
    WHEN creatinine >= 3 * lowest_7d THEN 3
    WHEN creatinine >= 4 AND (creatinine >= 1.5 * lowest_7d OR creatinine >= lowest_48h + 0.3) THEN 3
    WHEN creatinine >= 2 * lowest_7d THEN 2
    WHEN creatinine >= 1.5 * lowest_7d OR creatinine >= lowest_48h + 0.3 THEN 1
    ELSE 0
END AS stage
FROM compared;

INSERT INTO signs
SELECT sample_id, 'aki', time, 'creatinine, stage ' || stage, stage FROM creatinine_stages WHERE stage > 0;

-- With no creatinine after the operation, kidney injury is unknown.
INSERT INTO findings BY NAME
SELECT
    sample_id, 'aki' AS outcome, 'observed' AS finding, min(time) AS time,
    coalesce(min(time) <= stay_until, true) AS in_stay
FROM creatinine_stages JOIN followed USING (sample_id)
WHERE stage IS NOT NULL AND time >= counts_from AND NOT getvariable('coded_events')
GROUP BY sample_id, stay_until;
