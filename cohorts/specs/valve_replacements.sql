-- Grain: one row per admission with a valve replacement or repair code (VR 3.1.1).
-- Time: the first ICU discharge. A procedure has only a date, so it is compared with dates, never with timestamps.
WITH valve_procedures AS (
    SELECT encounter_id, operated_at, procedure_group, seq_num, icd_code, valve, valve IS NOT NULL AS is_replacement
    FROM valve_codes JOIN procedures USING (icd_code, icd_version)
), first_valve_procedures AS (
    FROM valve_procedures
    QUALIFY row_number() OVER (
        PARTITION BY encounter_id ORDER BY is_replacement DESC, operated_at, seq_num, icd_code
    ) = 1
), first_icu_stays AS (
    FROM icu_stays WHERE stay_number = 1
), hospital_exits AS (
    SELECT hadm_id AS encounter_id, min(intime) AS exited_at FROM transfers WHERE eventtype = 'discharge' GROUP BY ALL
)
SELECT
    encounter_id,
    icu.left_at AS prediction_time,
    valve.operated_at,
    valve.procedure_group,
    valve.valve AS group_valve,
    is_replacement AS keep_replacement,
    is_dated_in_stay(valve.operated_at, admitted_at, discharged_at) AS keep_dated_in_stay,
    is_alive_for(valve.operated_at, admitted_at, died_at) AS keep_alive,
    icu.entered_at IS NULL OR valve.operated_at::DATE <= icu.entered_at::DATE AS keep_before_icu,
    row_number() OVER (
        PARTITION BY encounters.subject_id
        ORDER BY (keep_replacement AND keep_dated_in_stay AND keep_alive AND keep_before_icu) DESC NULLS LAST,
            valve.operated_at, admitted_at, encounter_id
    ) = 1 AS keep_first,
    icu.entered_at IS NOT NULL AS keep_icu,
    icu.left_at < least(discharged_at, exited_at, died_at) AS keep_ward
FROM first_valve_procedures AS valve
JOIN encounters USING (encounter_id)
LEFT JOIN first_icu_stays AS icu USING (encounter_id)
LEFT JOIN hospital_exits USING (encounter_id)
