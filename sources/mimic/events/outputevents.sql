-- Grain: one event per charted volume of an item in the dictionary. Bladder irrigation is not among them.
-- Available: at the later of charttime and storetime.
CREATE OR REPLACE VIEW outputevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, charttime AS time,
    known_at(charttime, storetime, bedside_delay()) AS available_at,
    code, converted(outputevents.value, concept) AS value,
    measurement_fault(outputevents.value, valueuom, concept) AS fault
FROM outputevents JOIN concept_items AS concept USING (itemid)
WHERE subject_id IN (FROM timelines);
