-- Grain: one event per result that is a number or a bound. A quarter of the rows have no hadm_id, so they belong to
-- the patient.
-- Available: at storetime, when the result was reported. charttime is the draw.
CREATE OR REPLACE VIEW lab_results AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, specimen_id, itemid, charttime AS time,
    known_at(charttime, storetime, report_delay()) AS available_at,
    coalesce(valuenum, result_in(value), bound_in(comments)) AS number, valuenum IS NULL AS is_from_text, valueuom,
    coalesce(nullif(value, '___'), comments) AS text
FROM labevents
WHERE subject_id IN (FROM timelines);

-- A specimen's type (52033) is a result with a time of its own. Until then a venous gas passes for any other, and
-- from then on it is replaced by the same value under a venous code.
CREATE OR REPLACE TABLE venous_gases AS
WITH venous_items AS (
    SELECT split_part(item, ' ', 1)::BIGINT AS itemid, concept FROM concept_items AS concept WHERE item LIKE '% venous'
), gases AS MATERIALIZED (
    FROM lab_results SEMI JOIN (SELECT itemid FROM venous_items UNION ALL SELECT 52033) USING (itemid)
), venous_specimens AS (
    SELECT timeline_id, specimen_id, min(available_at) AS typed_at
    FROM gases
    WHERE itemid = 52033 AND regexp_matches(text, '(?i)^(ven|mix|central ven)')
    GROUP BY ALL
)
SELECT
    timeline_id, encounter_id, specimen_id, itemid, time, typed_at, greatest(available_at, typed_at) AS available_at,
    concept.code, converted(number, concept) AS value
FROM gases JOIN venous_specimens USING (timeline_id, specimen_id) JOIN venous_items USING (itemid)
WHERE time IS NOT NULL AND measurement_fault(number, valueuom, concept) IS NULL;

CREATE OR REPLACE VIEW labevents_events AS
SELECT
    timeline_id, encounter_id, time, available_at, typed_at AS superseded_at,
    coalesce(concept.code, 'lab/mimic/' || itemid) AS code,
    converted(number, concept) AS value,
    measurement_fault(number, valueuom, concept) AS fault,
    if(is_from_text, 'number or bound read from text', unit_remark(number, concept)) AS remark
FROM lab_results
LEFT JOIN concept_items AS concept USING (itemid)
LEFT JOIN (SELECT DISTINCT timeline_id, specimen_id, itemid, typed_at FROM venous_gases)
    USING (timeline_id, specimen_id, itemid)
UNION ALL BY NAME
SELECT timeline_id, encounter_id, time, available_at, code, value, 'venous blood gas' AS remark FROM venous_gases;
