-- Grain: one row per sample and plausible measurement that a label needs, by when it was taken.
-- Results belong to the patient, as a quarter of them have no admission.
CREATE TABLE measurements AS
WITH lab_items AS (
    FROM concept_items WHERE code IN ('lab/creatinine', 'lab/lactate', 'lab/bilirubin', 'lab/platelets')
), weight_items AS (
    FROM concept_items WHERE code = 'demographic/weight'
), readings AS (
    SELECT subject_id, code, charttime AS time, converted(valuenum, concept) AS value
    FROM labevents JOIN lab_items AS concept USING (itemid)
    WHERE measurement_fault(valuenum, valueuom, concept) IS NULL
    UNION ALL
    SELECT subject_id, code, charttime, converted(valuenum, concept)
    FROM chartevents JOIN weight_items AS concept USING (itemid)
    WHERE measurement_fault(valuenum, valueuom, concept) IS NULL
)
SELECT sample_id, code, time, value
FROM readings JOIN followed USING (subject_id)
WHERE time BETWEEN operated_at - if(code = 'lab/creatinine', INTERVAL 365 DAYS, INTERVAL 30 DAYS) AND followed_until;

CREATE TABLE recorded_baselines (sample_id BIGINT, creatinine DOUBLE);

-- Grain: one row per sample and bedside procedure that a label needs.
CREATE TABLE bedside AS
SELECT sample_id, meaning, starttime, endtime
FROM procedureevents JOIN label_items USING (itemid) JOIN followed USING (subject_id)
WHERE starttime <= followed_until AND greatest(starttime, endtime) >= operated_at - INTERVAL 7 DAYS;
