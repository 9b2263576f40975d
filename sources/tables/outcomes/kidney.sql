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
    SELECT patient_id AS subject_id, min(started_at) AS since FROM assessments
    WHERE name = 'diagnosis/stated/dialysis'
    GROUP BY ALL
)
SELECT course_id, 'aki', 'present', 'chronic condition'
FROM courses JOIN encounters USING (encounter_id, subject_id)
LEFT JOIN recorded_baselines AS recorded USING (course_id) LEFT JOIN latest USING (course_id)
LEFT JOIN on_dialysis USING (subject_id)
WHERE coalesce(recorded.creatinine, latest.creatinine) >= 4 OR procedure_group = 'kidney_transplant'
    OR since <= courses.operated_at;
