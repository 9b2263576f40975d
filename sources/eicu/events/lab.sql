-- Grain: one event per result or revision of a result. A revision is a further row for the same test and draw.
-- Available: at the later of the draw and the entry, and superseded when the next revision is entered.
CREATE OR REPLACE VIEW lab_events AS
WITH revisions AS (
    SELECT
        patientunitstayid, labname, labresult, labmeasurenamesystem, labresultrevisedoffset, is_from_text,
        at_minute(labresultoffset) AS time,
        known_at(time, at_minute(labresultrevisedoffset), report_delay()) AS available_at
    FROM (
        SELECT
            * REPLACE (coalesce(labresult, result_in(labresulttext)) AS labresult),
            lab.labresult IS NULL AS is_from_text
        FROM lab
    )
    WHERE patientunitstayid IN (FROM timelines)
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, time, available_at,
    lead(available_at) OVER (
        PARTITION BY patientunitstayid, labname, time
        ORDER BY available_at, labresultrevisedoffset, labresult NULLS FIRST, labmeasurenamesystem, is_from_text
    ) AS superseded_at,
    coalesce(concept.code, 'lab/eicu/' || snake_case(labname)) AS code,
    converted(labresult, concept) AS value,
    measurement_fault(labresult, labmeasurenamesystem, concept) AS fault,
    if(is_from_text, 'number or bound read from text', unit_remark(labresult, concept)) AS remark
FROM revisions LEFT JOIN concept_items AS concept ON item = labname;
