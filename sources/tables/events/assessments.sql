-- Grain: one event per operation and finding in its own row. A name that is no concept is already a code.
-- Available: just before the operation starts. That they were known by then is the user's word.
CREATE OR REPLACE VIEW assessments_events AS
SELECT
    patient_id AS timeline_id, started_at - INTERVAL 1 SECOND AS time, time AS available_at,
    coalesce(concept.code, name) AS code, value,
    CASE WHEN item IS NOT NULL THEN measurement_fault(value, NULL, concept) END AS fault
FROM assessments LEFT JOIN concept_items AS concept ON item = name
WHERE patient_id IN (FROM timelines);
