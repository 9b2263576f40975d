-- Grain: one row per sample and plausible creatinine, up to 7 days after the end of surgery.
CREATE TABLE measurements AS
SELECT sample_id, code, case_time(dt) AS time, converted(result, concept) AS value
FROM lab_data JOIN concept_items AS concept ON item = name JOIN followed ON caseid = encounter_id
WHERE code = 'lab/creatinine' AND measurement_fault(result, NULL, concept) IS NULL AND time <= followed_until;

CREATE TABLE recorded_baselines AS
SELECT sample_id, preop_cr AS creatinine
FROM clinical_data JOIN concept_items AS concept ON item = 'preop_cr' JOIN followed ON caseid = encounter_id
WHERE measurement_fault(preop_cr, NULL, concept) IS NULL;
