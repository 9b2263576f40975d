-- Any ICU stay that begins after the prediction time. Whoever is in an ICU by then is not at risk of one.
-- In MIMIC-IV the patient's other admissions share a timeline, so a window follows them into a return to hospital.
INSERT INTO findings (sample_id, outcome, finding, time, in_stay, evidence)
SELECT
    sample_id, 'icu_admission', if(entered_at > followed_from, 'event', 'present'), entered_at,
    if(icu_stays.encounter_id = followed.encounter_id, true, NULL) AS in_stay,
    if(entered_at > followed_from, 'ICU stay', 'in an ICU at the prediction time')
FROM followed JOIN encounters USING (timeline_id) JOIN icu_stays ON icu_stays.encounter_id = encounters.encounter_id
WHERE coalesce(left_at > followed_from, in_stay, entered_at > followed_from);

INSERT INTO findings (course_id, outcome, finding) SELECT course_id, 'icu_admission', 'observed' FROM courses;
