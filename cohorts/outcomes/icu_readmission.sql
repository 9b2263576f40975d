-- A further ICU stay in the same hospital stay, after the one that followed the operation (VR 3.2.1).
-- A patient who dies without one might have needed it, so only icu_readmission_or_death is known for them.
INSERT INTO findings BY NAME
WITH postoperative_stays AS (
    SELECT sample_id, entered_at, row_number() OVER (PARTITION BY sample_id ORDER BY stay_number) AS turn
    FROM followed JOIN icu_stays USING (encounter_id)
    WHERE coalesce(left_at >= operated_at, true)
), courses AS (
    SELECT sample_id, min(entered_at) FILTER (turn = 2) AS returned_at FROM postoperative_stays GROUP BY sample_id
), outcome_times AS (
    SELECT
        sample_id, followed_from, died_in_hospital, returned_at,
        unnest(['icu_readmission', 'icu_readmission_or_death']) AS outcome,
        unnest([returned_at, coalesce(returned_at, if(died_in_hospital, died_at, NULL))]) AS time
    FROM courses JOIN followed USING (sample_id)
)
SELECT
    sample_id, outcome, time, true AS in_stay,
    CASE WHEN time IS NULL THEN 'observed' WHEN time < followed_from THEN 'present' ELSE 'event' END AS finding,
    if(returned_at IS NULL, 'death in hospital', 'second ICU stay') AS evidence
FROM outcome_times
WHERE time IS NOT NULL OR NOT died_in_hospital;
