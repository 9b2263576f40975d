-- Any ICU stay that begins after the prediction time. Whoever is in an ICU by then is not at risk of one.
INSERT INTO findings (sample_id, outcome, finding, time, in_stay, evidence)
SELECT
    sample_id, 'icu_admission', if(entered_at > followed_from, 'event', 'present'), entered_at, true,
    if(entered_at > followed_from, 'ICU stay', 'in an ICU at the prediction time')
FROM followed JOIN icu_stays USING (encounter_id)
WHERE coalesce(left_at > followed_from, true);

INSERT INTO findings (course_id, outcome, finding) SELECT course_id, 'icu_admission', 'observed' FROM courses;
