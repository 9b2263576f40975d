-- Grain: one event per diagnosis.
-- Available: when it was recorded.
CREATE OR REPLACE VIEW diagnoses_events AS
SELECT
    patient_id AS timeline_id, at_latest(recorded_at) AS time, time AS available_at,
    'diagnosis/icd' || icd_version || '/' || diagnoses.code AS code
FROM diagnoses
WHERE patient_id IN (FROM timelines);
