-- Grain: one row per operation of a user's own tables or MEDS dataset.
-- Time: the start that the data give. Where that is only a date, it is 00:00 on that day.
SELECT
    encounter_id,
    operated_at AS prediction_time,
    operated_at IS NOT NULL AND operated_at::DATE >= admitted_at::DATE AND coalesce(operated_at < discharged_at, true)
        AS keep_dated_in_stay,
    procedure_group NOT IN ('coronary_angioplasty', 'caesarean_section', 'tracheostomy') AS keep_surgery,
    operated_at = min(operated_at) FILTER (keep_surgery) OVER (PARTITION BY subject_id, admitted_at) AS keep_first,
    age >= 18 AS keep_adult,
    coalesce(died_at > operated_at, true) AND asa IS DISTINCT FROM 6 AS keep_alive,
    NOT emergency AS keep_elective
FROM encounters
