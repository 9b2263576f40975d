-- Grain: one event per result.
-- Available: when it was recorded, or else after the assumed delay.
CREATE OR REPLACE VIEW measurements_events AS
SELECT
    patient_id AS timeline_id, time,
    known_at(time, at_latest(recorded_at), at_latest(time) - time + to_minutes(delay_minutes)) AS available_at,
    concept.code, value, measurement_fault(value, NULL, concept) AS fault
FROM measurements JOIN concept_items AS concept ON item = name
WHERE patient_id IN (FROM timelines);
