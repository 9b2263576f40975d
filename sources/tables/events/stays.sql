-- Grain: two events per stay, its start and its end. A stay belongs to no one operation.
-- Available: each as it happens. A stay recorded as ending before it starts ends when it starts.
CREATE OR REPLACE VIEW stays_events AS
WITH moments AS (
    SELECT patient_id, admitted_at AS time, 'encounter/admission/unknown' AS code FROM stays
    UNION ALL
    SELECT patient_id, greatest(admitted_at, at_latest(discharged_at)), 'encounter/discharge' FROM stays
    WHERE discharged_at IS NOT NULL
)
SELECT patient_id AS timeline_id, NULL::BIGINT AS encounter_id, time, time AS available_at, code
FROM moments
WHERE patient_id IN (FROM timelines);
