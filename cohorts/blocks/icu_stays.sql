-- Grain: one row per encounter and ICU stay, numbered in time order.
-- A trip to a procedure splits a stay in the raw data, so rows less than icu_merge_hours apart are one stay.
-- A stay has no end if one of its rows has none.
CREATE TABLE icu_stays AS
WITH gaps AS (
    SELECT
        *,
        epoch(entered_at - max(left_at) OVER (
            PARTITION BY encounter_id ORDER BY entered_at, left_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        )) / 3600 AS hours_out
    FROM icu_rows
), numbered_rows AS (
    SELECT
        *,
        1 + count(*) FILTER (hours_out > 0 AND hours_out >= getvariable('icu_merge_hours')) OVER (
            PARTITION BY encounter_id ORDER BY entered_at, left_at
        ) AS stay_number
    FROM gaps
)
SELECT
    encounter_id,
    stay_number,
    min(entered_at) AS entered_at,
    CASE WHEN count(left_at) = count(*) THEN max(left_at) END AS left_at,
    count(*) - 1 AS merges
FROM numbered_rows
GROUP BY encounter_id, stay_number;
