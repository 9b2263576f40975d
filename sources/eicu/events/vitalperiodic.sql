-- Grain: one event per five-minute median of a monitored signal. No nurse has validated these.
-- Available: five minutes after observationoffset, in case that marks the start of the interval.
CREATE OR REPLACE VIEW vitalperiodic_events AS
WITH readings AS (
    UNPIVOT (FROM vitalperiodic WHERE patientunitstayid IN (FROM timelines))
    ON temperature, sao2, heartrate, respiration, cvp, etco2, systemicsystolic, systemicdiastolic, systemicmean,
        pasystolic, padiastolic, pamean
    INTO NAME item VALUE number
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(observationoffset) AS time,
    known_at(time, NULL, INTERVAL 5 MINUTES) AS available_at,
    code, converted(number, concept) AS value,
    measurement_fault(number, NULL, concept) AS fault, unit_remark(number, concept) AS remark
FROM readings JOIN concept_items AS concept USING (item);
