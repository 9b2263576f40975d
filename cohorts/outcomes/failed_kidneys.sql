-- For a source that does not record chronic dialysis: a baseline of 4 mg/dL or more means that the kidneys had failed.
INSERT INTO findings (course_id, outcome, finding, evidence)
SELECT course_id, 'aki', 'present', 'chronic condition' FROM creatinine_baselines WHERE baseline >= 4;
