-- Grain: one event per charted value, on a ward or in an ICU.
-- Available: after the usual bedside delay, as the time of entry is not recorded.
CREATE OR REPLACE VIEW ward_vitals_events AS
SELECT
    subject_id AS timeline_id, at_minute(chart_time) AS time, known_at(time, NULL, bedside_delay()) AS available_at,
    coalesce(concept.code, 'vital/inspire/' || item_name) AS code,
    converted(ward_vitals.value, concept) AS value,
    measurement_fault(ward_vitals.value, unit, concept) AS fault
FROM ward_vitals
LEFT JOIN stated_units('ward_vitals') USING (item_name)
LEFT JOIN concept_items AS concept ON item = 'ward/' || item_name
WHERE subject_id IN (FROM timelines);
