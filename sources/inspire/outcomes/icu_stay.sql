-- The ICU stay that follows the operation. Whoever is still in an ICU after an earlier operation is not at risk of one.
INSERT INTO findings (sample_id, outcome, finding, time, in_stay, evidence)
SELECT sample_id, 'icu_stay', 'event', entered_at, true, 'ICU stay' FROM followed JOIN icu_rows USING (encounter_id)
UNION ALL
SELECT sample_id, 'icu_stay', 'present', NULL, true, 'in an ICU at the prediction time'
FROM followed
JOIN encounters AS earlier USING (subject_id, admission_id)
JOIN icu_rows ON icu_rows.encounter_id = earlier.encounter_id
WHERE entered_at <= followed_from AND followed_from < left_at
UNION ALL
-- Later stays are not recorded, so from a later prediction time the label could only be 0.
SELECT sample_id, 'icu_stay', 'observed', NULL, true, NULL
FROM followed
WHERE followed_from < left_room_at + INTERVAL 24 HOURS;
