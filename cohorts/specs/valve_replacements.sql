-- Grain: one row per admission with a valve replacement or repair code (VR 3.1.1).
-- Time: the first ICU discharge. A procedure has only a date, so it is compared with dates, never with timestamps.
-- Both groups include transcatheter procedures.
WITH valve_operations AS (
    SELECT *, procedure_group = 'valve_replacement' AS is_replacement
    FROM operations
    WHERE procedure_group IN ('valve_replacement', 'valve_repair')
), valves AS (
    SELECT *, CASE
        WHEN regexp_matches(icd_code, '^(352[12]|350[56]|[0X]2RF)') THEN 'aortic'
        WHEN regexp_matches(icd_code, '^(352[34]|[0X]2RG)') THEN 'mitral'
        WHEN regexp_matches(icd_code, '^(352[56]|350[78]|[0X]2RH)') THEN 'pulmonary'
        WHEN regexp_matches(icd_code, '^(352[78]|[0X]2RJ)') THEN 'tricuspid'
        ELSE 'unstated'
    END AS valve
    FROM valve_operations
), first_valve_procedures AS (
    -- Of two valves replaced together, the first in the alphabet names the case, as it is the commoner.
    FROM valves
    QUALIFY row_number() OVER (PARTITION BY encounter_id ORDER BY is_replacement DESC, operated_at, valve) = 1
), first_icu_stays AS (
    FROM icu_stays WHERE stay_number = 1
), hospital_exits AS (
    SELECT hadm_id AS encounter_id, min(intime) AS exited_at FROM transfers WHERE eventtype = 'discharge' GROUP BY ALL
)
SELECT
    encounter_id,
    icu.left_at AS prediction_time,
    surgery.operated_at,
    surgery.procedure_group,
    surgery.valve AS group_valve,
    is_replacement AS keep_replacement,
    is_dated_in_stay(surgery.operated_at, admitted_at, discharged_at) AS keep_dated_in_stay,
    is_alive_for(surgery.operated_at, admitted_at, died_at) AS keep_alive,
    icu.entered_at IS NULL OR surgery.operated_at::DATE <= icu.entered_at::DATE AS keep_before_icu,
    row_number() OVER (
        PARTITION BY encounters.subject_id
        ORDER BY (keep_replacement AND keep_dated_in_stay AND keep_alive AND keep_before_icu) DESC NULLS LAST,
            surgery.operated_at, admitted_at, encounter_id
    ) = 1 AS keep_first,
    icu.entered_at IS NOT NULL AS keep_icu,
    icu.left_at < least(discharged_at, exited_at, died_at) AS keep_ward
FROM first_valve_procedures AS surgery
JOIN encounters USING (encounter_id)
LEFT JOIN first_icu_stays AS icu USING (encounter_id)
LEFT JOIN hospital_exits USING (encounter_id)
