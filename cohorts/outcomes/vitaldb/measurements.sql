-- Grain: one row per course and plausible creatinine.
CREATE TABLE measurements AS
SELECT course_id, code, case_time(dt) AS time, converted(result, concept) AS value
FROM lab_data JOIN concept_items AS concept ON item = name JOIN courses ON caseid = encounter_id
WHERE code = 'lab/creatinine' AND measurement_fault(result, NULL, concept) IS NULL AND time <= watched_until;

CREATE TABLE recorded_baselines AS
SELECT course_id, preop_cr AS creatinine
FROM clinical_data JOIN concept_items AS concept ON item = 'preop_cr' JOIN courses ON caseid = encounter_id
WHERE measurement_fault(preop_cr, NULL, concept) IS NULL;
