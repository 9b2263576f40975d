-- Grain: one row per course and charted volume of urine. Irrigant put into the bladder is negative.
CREATE VIEW urine AS
WITH urine_items AS (
    SELECT itemid, 1 AS direction FROM concept_items WHERE code = 'vital/urine_output'
    UNION
    SELECT itemid, if(meaning = 'irrigant_in', -1, 1) FROM label_items WHERE meaning LIKE 'irrigant%'
)
SELECT course_id, charttime AS time, direction * value AS ml
FROM outputevents JOIN urine_items USING (itemid) JOIN courses USING (subject_id)
WHERE charttime BETWEEN watched_from - INTERVAL 1 DAY AND watched_until
    AND value BETWEEN 0 AND 50000 AND (direction = 1 OR value > 0);

-- Dialysis is stage 3, on each day that it runs. On a ward it shows only as a billed procedure, which has a date.
INSERT INTO findings (course_id, outcome, time, since, evidence, value)
WITH sessions AS (
    SELECT course_id, greatest(starttime, watched_from) AS starttime, least(endtime, watched_until) AS endtime
    FROM bedside JOIN courses USING (course_id)
    WHERE meaning IN ('dialysis', 'dialysis_setting') OR (meaning = 'peritoneal_catheter' AND text = 'in use')
), charted AS (
    SELECT course_id, day, min(greatest(day, starttime)) AS time
    FROM (SELECT *, unnest(generate_series(date_trunc('day', starttime), endtime, INTERVAL 1 DAY)) AS day FROM sessions)
    WHERE starttime <= endtime
    GROUP BY course_id, day
), billed AS (
    SELECT
        course_id, chartdate AS day,
        least(chartdate + INTERVAL '23:59:59', if(hadm_id = encounter_id, discharged_at, NULL)) AS time
    FROM procedures_icd JOIN courses USING (subject_id)
    WHERE if(icd_version = 9, icd_code IN ('3995', '5498'), starts_with(icd_code, '5A1D'))
)
SELECT course_id, 'aki', time, NULL, 'dialysis', 3 FROM charted
UNION ALL
SELECT course_id, 'aki', time, day, 'dialysis', 3 FROM billed ANTI JOIN charted USING (course_id, day);
