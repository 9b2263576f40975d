-- Grain: one row per course and plausible measurement that a label needs, by when it was taken.
-- Results belong to the patient, as a quarter of them have no admission. One beyond the assay's range is its bound.
CREATE TABLE measurements AS
WITH lab_items AS (
    FROM concept_items WHERE code IN ('lab/creatinine', 'lab/lactate', 'lab/bilirubin', 'lab/platelets')
), weight_items AS (
    FROM concept_items WHERE code = 'demographic/weight'
), readings AS (
    SELECT subject_id, code, charttime AS time, converted(number, concept) AS value
    FROM (SELECT *, coalesce(valuenum, result_in(value), bound_in(comments)) AS number FROM labevents)
    JOIN lab_items AS concept USING (itemid)
    WHERE measurement_fault(number, valueuom, concept) IS NULL
    UNION ALL
    SELECT subject_id, code, charttime, converted(valuenum, concept)
    FROM chartevents JOIN weight_items AS concept USING (itemid)
    WHERE measurement_fault(valuenum, valueuom, concept) IS NULL
)
SELECT course_id, code, time, value
FROM readings JOIN courses USING (subject_id)
WHERE time BETWEEN watched_from - if(code = 'lab/creatinine', INTERVAL 365 DAYS, INTERVAL 30 DAYS) AND watched_until;

CREATE TABLE recorded_baselines (course_id BIGINT, creatinine DOUBLE);

-- Grain: one row per course and bedside procedure or charted entry that a label needs. An entry has no length.
-- An episode may have begun long before it matters, so earlier rows are kept too.
CREATE TABLE bedside AS
WITH entries AS (
    SELECT subject_id, meaning, starttime, greatest(starttime, endtime) AS endtime, NULL AS text
    FROM procedureevents JOIN label_items USING (itemid)
    UNION ALL
    SELECT subject_id, meaning, charttime, charttime, lower(trim(coalesce(value, valuenum::VARCHAR)))
    FROM chartevents JOIN label_items USING (itemid)
    WHERE lower(coalesce(value, valuenum::VARCHAR)) <> 'not applicable'
)
SELECT course_id, meaning, starttime, endtime, text
FROM entries JOIN courses USING (subject_id)
WHERE starttime <= watched_until AND endtime >= watched_from - INTERVAL 30 DAYS;

-- Without billing codes, a complication would have been seen in whatever the stay charted.
INSERT INTO findings (course_id, outcome, finding)
SELECT course_id, outcome, 'observed'
FROM courses, (SELECT DISTINCT outcome FROM label_outcomes WHERE has_gap AND NOT is_staged AND NOT reads_codes);
