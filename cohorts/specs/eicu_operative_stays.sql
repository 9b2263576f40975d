-- Grain: one row per unit stay (DPWM 4.7).
-- Time: some hours before ICU admission, which stands in for the end of the operation.
-- Unit stays are ordered by their distance from hospital admission, as ids and visit numbers are no guide.
SELECT
    encounter_id,
    operated_at - to_seconds(3600 * getvariable('hours_before_icu')) AS prediction_time,
    operative AS keep_operative,
    age >= 18 AS keep_adult,
    row_number() OVER (
        PARTITION BY hospital_stay_id ORDER BY operative DESC, admitted_at DESC, unit_visit, encounter_id
    ) = 1 AS keep_first,
    coalesce(discharged_at >= operated_at, true) AS keep_in_hospital
FROM encounters
