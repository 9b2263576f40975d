-- An unplanned admission to the same hospital after discharge alive. Observation stays count.
-- An admission that overlaps this one, or follows the patient's death, is no readmission.
INSERT INTO findings BY NAME
WITH survivors AS (
    FROM followed WHERE NOT died_in_hospital AND discharged_at IS NOT NULL
)
SELECT
    sample_id, 'readmission' AS outcome, if(later.admitted_at < followed_from, 'present', 'event') AS finding,
    later.admitted_at AS time, false AS in_stay, 'unplanned admission' AS evidence
FROM survivors JOIN encounters AS later USING (subject_id)
WHERE later.encounter_id <> survivors.encounter_id AND later.emergency
    AND later.admitted_at > greatest(survivors.admitted_at, survivors.discharged_at)
    AND coalesce(later.admitted_at < later.died_at, true)
UNION ALL
SELECT sample_id, 'readmission', 'observed', NULL, false, NULL FROM survivors;
