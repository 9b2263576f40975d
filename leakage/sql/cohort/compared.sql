-- Grain: one row per trial other than an earlier one, with what the SQL gave for its encounter at its time.
-- Of several rows at one time, the likest stands for it.
CREATE OR REPLACE TEMP TABLE compared AS
WITH at_its_time AS (
    SELECT trial_id, again
    FROM rebuild.hidden.trials AS trial JOIN rebuild.hidden.replayed AS again USING (trial_id, prediction_time)
    QUALIFY 1 = row_number() OVER (PARTITION BY trial_id ORDER BY
        (again.operated_at, again.procedure_group) IS DISTINCT FROM (trial.operated_at, trial.procedure_group),
        again.criteria IS DISTINCT FROM trial.criteria, again.labels IS DISTINCT FROM trial.labels, again
    )
)
SELECT
    trials.*, again, again IS NOT NULL AS is_found,
    NOT is_found AND trial_id IN (SELECT trial_id FROM rebuild.hidden.replayed) AS is_moved
FROM rebuild.hidden.trials LEFT JOIN at_its_time USING (trial_id)
WHERE future <> 'earlier';

-- Grain: one row per sample and encounter that the SQL would have sampled earlier, at a time that it did not keep.
CREATE OR REPLACE TEMP TABLE passed_over AS
SELECT DISTINCT trial.sample_id, again.encounter_id IN (SELECT encounter_id FROM considered) AS is_moved
FROM rebuild.hidden.trials AS trial
JOIN (FROM rebuild.hidden.replayed ANTI JOIN considered USING (encounter_id, prediction_time)) AS again USING (trial_id)
WHERE future = 'earlier';
