-- Grain: one row per operation. Choosing a patient's last, or counting them, would read the future.
-- Time: the start of anaesthesia, or else of the operation.
SELECT
    encounter_id,
    operated_at AS prediction_time,
    is_timed AS keep_timed,
    age >= 18 AS keep_adult,
    NOT deceased_donor AS keep_living,
    coalesce(died_at > operated_at, true) AS keep_alive,
    NOT emergency AS keep_elective,
    NOT in_vitaldb AS keep_not_in_vitaldb
FROM encounters
