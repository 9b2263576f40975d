-- Grain: one row per operation that has a start, with the span of its admission. Both ends are dates.
-- The span always holds the operation, and has no end if the discharge is blank.
CREATE OR REPLACE VIEW surgical_stays AS
SELECT
    *,
    at_minute(least(anstart_time, opstart_time)) AS started_at,
    date_trunc('day', least(at_minute(admission_time), started_at)) AS stay_from,
    CASE WHEN discharge_time IS NOT NULL THEN day_end(greatest(at_minute(discharge_time), started_at)) END AS stay_until
FROM operations
WHERE subject_id IN (FROM timelines) AND started_at IS NOT NULL;

-- Grain: one event per patient, date and code. The codes are Korea's, whose three characters are those of WHO's ICD-10.
-- Available: chart_time is only a midnight, so when that day ends. A diagnosis dated within an admission may have been
-- made at any time in it, so it waits for the end of the day of discharge.
CREATE OR REPLACE VIEW diagnosis_events AS
WITH dated AS (
    SELECT subject_id, at_minute(chart_time) AS time, icd10_cm FROM diagnosis WHERE subject_id IN (FROM timelines)
), placed AS (
    SELECT
        dated.subject_id, time, icd10_cm, max(stay_until) AS stay_end,
        count(stay_from) > count(stay_until) AS is_in_open_stay
    FROM dated LEFT JOIN surgical_stays AS stay
        ON dated.subject_id = stay.subject_id AND time >= stay_from AND time < coalesce(stay_until, 'infinity')
    GROUP BY ALL
)
SELECT
    subject_id AS timeline_id, time, greatest(day_end(time), stay_end) AS available_at,
    'diagnosis/icd10/' || icd10_cm AS code,
    CASE WHEN is_in_open_stay THEN 'after an admission with no discharge' END AS fault
FROM placed;
