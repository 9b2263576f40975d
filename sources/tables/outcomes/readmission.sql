-- An unplanned admission after discharge alive, where `stays` holds every admission. One of unknown urgency leaves
-- the label open.
INSERT INTO findings (course_id, outcome, finding, time, in_stay, evidence)
WITH survivors AS (
    FROM courses WHERE NOT died_in_hospital AND discharged_at IS NOT NULL
)
SELECT course_id, 'readmission', if(emergency = 1, 'event', 'lost'), later.admitted_at, false, 'unplanned admission'
FROM survivors JOIN stays AS later ON patient_id = subject_id
WHERE emergency IS DISTINCT FROM 0 AND later.admitted_at > greatest(survivors.admitted_at, survivors.discharged_at)
    AND coalesce(later.admitted_at < died_at, true)
UNION ALL
SELECT course_id, 'readmission', 'observed', NULL, false, NULL FROM survivors;
