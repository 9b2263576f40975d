-- Grain: one row per course and plausible creatinine. One that has only the operation's date may be from before it
-- or after it, and is left out.
CREATE TABLE cohort.measurements AS
SELECT course_id, code, time, value
FROM main.measurements JOIN concept_items AS concept ON item = name JOIN courses ON patient_id = subject_id
WHERE name = 'creatinine' AND measurement_fault(value, NULL, concept) IS NULL
    AND time BETWEEN watched_from - INTERVAL 365 DAYS AND watched_until AND time <> operated_at::DATE;

CREATE TABLE recorded_baselines AS
SELECT course_id, max(value) AS creatinine
FROM assessments JOIN concept_items AS concept ON item = name
JOIN courses ON patient_id = subject_id AND started_at = operated_at
WHERE name = 'creatinine' AND measurement_fault(value, NULL, concept) IS NULL
GROUP BY course_id;

-- Kidneys that have already failed show as a baseline of 4 mg/dL or more, as dialysis, or as the operation's reason.
INSERT INTO findings (course_id, outcome, finding, evidence)
WITH latest AS (
    SELECT course_id, arg_max(value, (time, value)) AS creatinine
    FROM cohort.measurements JOIN courses USING (course_id)
    WHERE time < operated_at
    GROUP BY course_id
), on_dialysis AS (
    SELECT patient_id, started_at AS known_at FROM assessments WHERE name = 'diagnosis/stated/dialysis'
    UNION ALL
    SELECT patient_id, at_latest(recorded_at) FROM diagnoses JOIN outcome_codes USING (icd_version)
    WHERE outcome = 'aki' AND meaning = 'chronic' AND starts_with(code, prefix)
)
SELECT course_id, 'aki', 'present', 'chronic condition'
FROM courses JOIN encounters USING (encounter_id, subject_id)
LEFT JOIN recorded_baselines AS recorded USING (course_id) LEFT JOIN latest USING (course_id)
LEFT JOIN (SELECT patient_id, min(known_at) AS known_at FROM on_dialysis GROUP BY ALL) ON patient_id = subject_id
WHERE coalesce(recorded.creatinine, latest.creatinine) >= 4 OR procedure_group = 'kidney_transplant'
    OR known_at <= greatest(courses.operated_at, courses.discharged_at);
