-- Continuous dialysis is stage 3 whenever it is charted. Intermittent dialysis is not recorded.
-- Charting after discharge exists only for those who have another operation, so it is not read.
INSERT INTO findings (course_id, outcome, time, evidence, value)
SELECT course_id, 'aki', at_minute(chart_time) AS time, 'dialysis', 3
FROM ward_vitals JOIN courses USING (subject_id)
WHERE item_name = 'crrt' AND ward_vitals.value > 0 AND time BETWEEN watched_from AND least(watched_until, discharged_at);

-- Failed kidneys show as care for dialysis before the admission, or as the operation's reason.
INSERT INTO findings (course_id, outcome, finding, evidence)
SELECT course_id, 'aki', 'present', 'chronic condition'
FROM courses JOIN diagnosis USING (subject_id)
WHERE icd10_cm = 'Z49' AND at_minute(chart_time) < date_trunc('day', admitted_at)
UNION
SELECT course_id, 'aki', 'present', 'chronic condition' FROM followed WHERE procedure_group = 'kidney_transplant';
