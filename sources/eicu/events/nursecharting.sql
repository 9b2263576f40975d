-- Grain: one event per nurse's observation of an item in the dictionary. The values are text.
-- Available: at the later of the observation and its entry.
CREATE OR REPLACE VIEW nursecharting_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(nursingchartoffset) AS time,
    known_at(time, at_minute(nursingchartentryoffset), bedside_delay()) AS available_at,
    code, converted(try_cast(nursingchartvalue AS DOUBLE), concept) AS value,
    measurement_fault(try_cast(nursingchartvalue AS DOUBLE), NULL, concept) AS fault
FROM nursecharting JOIN concept_items AS concept ON item = nursingchartcelltypevalname
WHERE patientunitstayid IN (FROM timelines);
