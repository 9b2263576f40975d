-- Grain: one event per nurse's observation of an item in the dictionary. The values are text.
-- Available: at the later of the observation and its entry.
-- Where a row's name is only "Value", its label says what was measured.
CREATE OR REPLACE VIEW nurse_observations AS
SELECT
    *, result_in(nursingchartvalue) AS number,
    if(nursingchartcelltypevalname = 'Value', nursingchartcelltypevallabel, nursingchartcelltypevalname) AS item
FROM nursecharting;

CREATE OR REPLACE VIEW nursecharting_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(nursingchartoffset) AS time,
    known_at(time, at_minute(nursingchartentryoffset), bedside_delay()) AS available_at,
    code, converted(number, concept) AS value,
    measurement_fault(number, NULL, concept) AS fault, unit_remark(number, concept) AS remark
FROM nurse_observations JOIN concept_items AS concept USING (item)
WHERE patientunitstayid IN (FROM timelines);
