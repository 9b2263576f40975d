-- Grain: one row per sample: the first exit from an ICU in its admission after which the patient stayed out.
-- Stated as "no return within the merging interval", where the cohort builds merged stays. A row of icustays can run on
-- through a step-down unit, so each arrival there is an exit, and each arrival in an ICU after it a return.
CREATE OR REPLACE TEMP MACRO is_lesser_unit(name) AS coalesce(
    regexp_matches(name, '(?i)intermediate|step.?down')
    OR name IN (SELECT careunit FROM care_unit_kinds WHERE kind <> 'intensive_care'), false
);

CREATE OR REPLACE TEMP TABLE expected_times AS
WITH stays AS (
    FROM icustays WHERE hadm_id IN (SELECT encounter_id FROM anchored)
), arrivals AS (
    SELECT stay_id, stay.hadm_id, move.intime, stay.outtime, is_lesser_unit(careunit) AS is_lesser, stay.intime AS began
    FROM stays AS stay JOIN transfers AS move USING (hadm_id)
    WHERE careunit IS NOT NULL AND move.intime >= stay.intime AND move.intime < coalesce(stay.outtime, 'infinity')
        AND coalesce(eventtype <> 'discharge', true)
    WINDOW whole AS (PARTITION BY stay_id)
    QUALIFY bool_or(is_lesser) OVER whole AND min(move.intime) OVER whole = began
), spells AS (
    SELECT
        hadm_id, intime,
        coalesce(lead(intime) OVER (PARTITION BY stay_id ORDER BY intime, is_lesser DESC), outtime) AS outtime
    FROM arrivals
    QUALIFY NOT is_lesser
    UNION
    SELECT hadm_id, intime, if(outtime < intime, intime, outtime)
    FROM stays ANTI JOIN arrivals USING (stay_id)
    WHERE NOT (is_lesser_unit(first_careunit) AND (last_careunit IS NULL OR is_lesser_unit(last_careunit)))
), lasting_exits AS (
    FROM spells AS exit
    ANTI JOIN spells AS other ON other.hadm_id = exit.hadm_id
        AND (other.intime <= exit.outtime OR other.intime < exit.outtime + to_seconds(3600 * getvariable('icu_merge_hours')))
        AND coalesce(other.outtime, TIMESTAMP 'infinity') > exit.outtime
)
SELECT sample_id, min(outtime) AS expected FROM anchored JOIN lasting_exits ON hadm_id = encounter_id GROUP BY sample_id;
