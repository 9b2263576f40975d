-- Grain: one row per operation. in_vitaldb is true for every operation of a patient who has a link to VitalDB.
SELECT
    encounter_id,
    operated_at AS prediction_time,
    is_timed AND age >= 18 AND NOT deceased_donor AND coalesce(died_at > operated_at, true) AS keep_eligible,
    NOT in_vitaldb AS keep_not_in_vitaldb
FROM encounters
