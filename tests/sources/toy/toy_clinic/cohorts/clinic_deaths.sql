SELECT encounter_id, operated_at AS prediction_time FROM encounters
