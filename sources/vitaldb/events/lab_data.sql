-- Grain: one event per distinct result; the file repeats some rows.
-- Available: two hours after dt, which stamps the specimen. The turnaround is not recorded, and MIMIC-IV's median
-- is about one hour.
CREATE OR REPLACE VIEW lab_data_events AS
SELECT
    caseid AS timeline_id, caseid AS encounter_id, at_second(dt) AS time,
    known_at(time, NULL, INTERVAL 2 HOURS) AS available_at,
    coalesce(concept.code, 'lab/vitaldb/' || name) AS code,
    converted(result, concept) AS value,
    measurement_fault(result, NULL, concept) AS fault
FROM (SELECT DISTINCT caseid, dt, name, result FROM lab_data WHERE caseid IN (FROM timelines))
LEFT JOIN concept_items AS concept ON item = name;
