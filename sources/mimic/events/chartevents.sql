-- Grain: one event per ICU observation of an item in the dictionary, or of the heart rhythm (220048).
-- Available: at the later of charttime and storetime.
-- The rhythm is read apart: a second scan costs less than decoding the text of every other item. Its id is joined,
-- as DuckDB expects few rows of an equality and would put millions into a hash table.
CREATE OR REPLACE VIEW chartevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, charttime AS time,
    known_at(charttime, storetime, bedside_delay()) AS available_at,
    code, converted(valuenum, concept) AS value,
    measurement_fault(valuenum, valueuom, concept) AS fault, unit_remark(valuenum, concept) AS remark
FROM chartevents JOIN concept_items AS concept USING (itemid)
WHERE subject_id IN (FROM timelines)
UNION ALL
SELECT
    subject_id, hadm_id, charttime, known_at(charttime, storetime, bedside_delay()), rhythm_code(value),
    NULL, NULL, NULL
FROM chartevents SEMI JOIN (VALUES (220048)) AS rhythm(itemid) USING (itemid)
WHERE subject_id IN (FROM timelines) AND value IS NOT NULL;
