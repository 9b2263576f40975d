-- Grain: one row per admission, with its first operation if it has one (DPWM 4.7).
-- Time: 00:00 on the operation's date. MIMIC-IV holds no start or end of surgery, so nothing later that day is
-- known to be preoperative. Only a procedure code shows an operation: a surgical unit or service does not.
WITH first_surgeries AS (
    FROM operations
    WHERE procedure_group NOT IN ('coronary_angioplasty', 'caesarean_section', 'tracheostomy')
    QUALIFY row_number() OVER (PARTITION BY encounter_id ORDER BY operated_at, priority) = 1
)
SELECT
    encounter_id,
    surgery.operated_at AS prediction_time,
    surgery.operated_at,
    surgery.procedure_group,
    admitted_at >= surgery.operated_at AS group_admitted_after_cut,
    EXISTS (
        FROM icu_stays
        WHERE icu_stays.encounter_id = encounters.encounter_id
            AND date_diff('day', surgery.operated_at, entered_at) IN (0, 1)
    ) AS group_postoperative_icu,
    encounter_id IN (SELECT encounter_id FROM operations) AS keep_operated,
    surgery.operated_at IS NOT NULL AS keep_surgery,
    is_dated_in_stay(surgery.operated_at, admitted_at, discharged_at) AS keep_dated_in_stay,
    age >= 18 AS keep_adult,
    is_alive_for(surgery.operated_at, admitted_at, died_at) AS keep_alive,
    NOT emergency AS keep_elective
FROM encounters
LEFT JOIN first_surgeries AS surgery USING (encounter_id)
