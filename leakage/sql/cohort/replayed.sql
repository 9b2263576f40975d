-- Keep what the SQL gave for each trial's own encounter, and in an earlier trial for any that it would have sampled.
-- Just after an ICU stay, it is not yet settled whether the next one will be merged with it. That wait is a setting.
INSERT INTO hidden.replayed
WITH unsettled AS (
    SELECT trial_id
    FROM icu_stays JOIN encounters USING (encounter_id)
    JOIN hidden.cuts ON encounters.timeline_id = _timeline + _shift
    JOIN hidden.trials ON trial_id = _sample
    WHERE as_of BETWEEN left_at AND left_at + to_seconds(3600 * getvariable('icu_merge_hours'))
)
SELECT
    trial_id, given.encounter_id - _shift AS own_id, given.prediction_time, given.operated_at, given.procedure_group,
    given.criteria, given.labels
FROM timed_candidates AS given
JOIN encounters USING (encounter_id)
JOIN hidden.cuts ON encounters.timeline_id = _timeline + _shift
JOIN hidden.trials ON trial_id = _sample
WHERE if(
    future = 'earlier',
    given.prediction_time <= as_of AND _timeline = _root AND NOT list_contains(given.criteria, false)
        AND trial_id NOT IN (FROM unsettled),
    own_id = trials.encounter_id
);
