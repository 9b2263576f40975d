SELECT encounter_id, operated_at AS prediction_time, age >= 18 AS keep_adult FROM encounters
