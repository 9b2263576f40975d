-- An unplanned admission to the same hospital after discharge alive. Observation stays count.
-- An admission that overlaps this one, or follows the patient's death, is no readmission.
INSERT INTO findings (course_id, outcome, finding, time, in_stay, evidence)
WITH survivors AS (
    FROM courses WHERE NOT died_in_hospital AND discharged_at IS NOT NULL
)
SELECT course_id, 'readmission', 'event', later.admitted_at, false, 'unplanned admission'
FROM survivors JOIN encounters AS later USING (subject_id)
WHERE later.encounter_id <> survivors.encounter_id AND later.emergency
    AND later.admitted_at > greatest(survivors.admitted_at, survivors.discharged_at)
    AND coalesce(later.admitted_at < later.died_at, true)
UNION ALL
SELECT course_id, 'readmission', 'observed', NULL, false, NULL FROM survivors;
