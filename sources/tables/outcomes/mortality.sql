-- Death. `encounters` is read again, as only it says where a death in hospital is unknown.
INSERT INTO findings (course_id, outcome, finding, time, since, in_stay, evidence)
SELECT
    course_id, 'mortality', 'event', died_at, died_from, died_in_hospital,
    if(died_in_hospital, 'death in hospital', 'death after discharge')
FROM courses
WHERE died_in_hospital OR died_at IS NOT NULL
UNION ALL
SELECT course_id, 'mortality', 'observed', NULL, NULL, NULL, NULL
FROM courses JOIN encounters USING (encounter_id)
WHERE encounters.died_in_hospital IS NOT NULL;
