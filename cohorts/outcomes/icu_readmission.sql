-- A further ICU stay in the same hospital stay, after the one that followed the operation (VR 3.2.1).
-- A patient who dies in the window without one might have needed it, so only icu_readmission_or_death is known for
-- them. With no discharge status the label could only be 1, so it is unknown.
INSERT INTO findings (course_id, outcome, finding, time, in_stay, evidence)
WITH postoperative_stays AS (
    SELECT course_id, entered_at, row_number() OVER (PARTITION BY course_id ORDER BY stay_number) AS turn
    FROM courses JOIN icu_stays USING (encounter_id)
    WHERE coalesce(left_at >= operated_at, true)
), returns AS (
    SELECT course_id, min(entered_at) FILTER (turn = 2) AS returned_at FROM postoperative_stays GROUP BY course_id
), outcome_times AS (
    SELECT course_id, returned_at, coalesce(returned_at, if(died_in_hospital, died_at, NULL)) AS time, outcome
    FROM returns JOIN courses USING (course_id), (VALUES ('icu_readmission'), ('icu_readmission_or_death')) AS _(outcome)
    WHERE died_in_hospital IS NOT NULL
)
SELECT
    course_id, outcome, if(returned_at IS NULL AND outcome = 'icu_readmission', 'lost', 'event'), time, true,
    if(returned_at IS NULL, 'death in hospital', 'second ICU stay')
FROM outcome_times
WHERE time IS NOT NULL
UNION ALL
SELECT course_id, outcome, 'observed', NULL, true, NULL FROM outcome_times;
