-- Grain: one row per sample: the first exit from an ICU in its admission after which the patient stayed out.
-- Stated as "no return within the merging interval", where the cohort builds merged stays.
CREATE OR REPLACE TEMP TABLE expected_times AS
WITH exits AS (
    SELECT hadm_id, stay_id, outtime, outtime + to_seconds(3600 * getvariable('icu_merge_hours')) AS merges_until
    FROM icustays
), lasting_exits AS (
    FROM exits AS exit
    ANTI JOIN icustays AS other ON other.hadm_id = exit.hadm_id AND other.stay_id <> exit.stay_id
        AND (other.intime <= exit.outtime OR other.intime < exit.merges_until)
        AND (coalesce(other.outtime, TIMESTAMP 'infinity'), other.stay_id) > (exit.outtime, exit.stay_id)
)
SELECT sample_id, min(outtime) AS expected FROM samples JOIN lasting_exits ON hadm_id = encounter_id GROUP BY sample_id;
