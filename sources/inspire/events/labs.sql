-- The unit that parameters.csv gives each item of a table.
CREATE OR REPLACE MACRO stated_units(name) AS TABLE
SELECT label AS item_name, min(unit) AS unit FROM parameters WHERE lower("table") = name GROUP BY label;

-- Grain: one event per result.
-- Available: two hours after chart_time, which probably stamps the specimen, as in the same hospital's VitalDB.
CREATE OR REPLACE VIEW labs_events AS
SELECT
    subject_id AS timeline_id, at_minute(chart_time) AS time, known_at(time, NULL, INTERVAL 2 HOURS) AS available_at,
    coalesce(concept.code, 'lab/inspire/' || item_name) AS code,
    converted(labs.value, concept) AS value,
    measurement_fault(labs.value, unit, concept) AS fault
FROM labs
LEFT JOIN stated_units('labs') USING (item_name)
LEFT JOIN concept_items AS concept ON item = item_name
WHERE subject_id IN (FROM timelines);
