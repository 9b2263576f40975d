-- Grain: one event per numeric result. A quarter of the rows have no hadm_id, so they belong to the patient.
-- Available: at storetime, when the result was reported. charttime is the draw.
CREATE OR REPLACE VIEW labevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, charttime AS time,
    known_at(charttime, storetime, report_delay()) AS available_at,
    coalesce(concept.code, 'lab/mimic/' || itemid) AS code,
    converted(valuenum, concept) AS value,
    measurement_fault(valuenum, valueuom, concept) AS fault
FROM labevents LEFT JOIN concept_items AS concept USING (itemid)
WHERE subject_id IN (FROM timelines);
