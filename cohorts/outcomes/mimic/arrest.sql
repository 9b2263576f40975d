-- An arrest charted in the ICU.
INSERT INTO findings (course_id, outcome, time, evidence)
SELECT course_id, if(meaning = 'cardiac_arrest', 'cardiac', 'respiratory_failure'), starttime, replace(meaning, '_', ' ')
FROM bedside
WHERE meaning IN ('cardiac_arrest', 'respiratory_arrest');
