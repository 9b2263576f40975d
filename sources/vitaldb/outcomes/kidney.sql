-- VitalDB does not record dialysis. Failed kidneys may show as the operation's reason.
INSERT INTO findings (course_id, outcome, finding, evidence)
SELECT course_id, 'aki', 'present', 'chronic condition'
FROM courses JOIN clinical_data ON caseid = encounter_id
WHERE regexp_matches(dx, '(?i)end.stage (renal|kidney)|kidney disease, stage 5|on dialysis')
    OR regexp_matches(opname, '(?i)kidney transplant');
