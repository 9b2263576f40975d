-- Grain: one event per result. Available: once reported.
CREATE OR REPLACE VIEW results_events AS
SELECT
    patient AS timeline_id, NULL::BIGINT AS encounter_id, drawn AS time,
    known_at(drawn, reported, report_delay()) AS available_at,
    code, converted(result, concept) AS value, measurement_fault(result, NULL, concept) AS fault
FROM results JOIN concept_items AS concept ON item = test
WHERE patient IN (FROM timelines);
