-- Grain: for each dose, one event for its drug and one per class.
-- Available: when it was recorded, or else after the assumed delay.
CREATE OR REPLACE VIEW medications_events AS
SELECT
    patient_id AS timeline_id, time,
    known_at(time, at_latest(recorded_at), at_latest(time) - time + to_minutes(delay_minutes)) AS available_at,
    unnest(coalesce(string_split(codes, ' '), [NULL])) AS code
FROM medications
WHERE patient_id IN (FROM timelines);
