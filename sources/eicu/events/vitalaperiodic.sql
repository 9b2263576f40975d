-- Grain: one event per cuff pressure or haemodynamic reading.
-- Available: at observationoffset, as the monitor sends it.
CREATE OR REPLACE VIEW vitalaperiodic_events AS
WITH readings AS (
    UNPIVOT (FROM vitalaperiodic WHERE patientunitstayid IN (FROM timelines))
    ON noninvasivesystolic, noninvasivediastolic, noninvasivemean, paop, cardiacoutput, svr INTO NAME item VALUE number
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(observationoffset) AS time,
    time AS available_at, code, converted(number, concept) AS value,
    measurement_fault(number, NULL, concept) AS fault
FROM readings JOIN concept_items AS concept USING (item);
