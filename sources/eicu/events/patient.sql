-- Grain: per unit stay, its hospital admission, its unit admission, and the height and weight taken then.
-- Available: each admission as it happens; height and weight beforehand, as declared demographics. No discharge
-- column is read.
CREATE OR REPLACE VIEW patient_events AS
WITH stays AS (
    FROM patient WHERE patientunitstayid IN (FROM timelines)
), sizes AS (
    UNPIVOT (SELECT patientunitstayid, admissionheight, admissionweight FROM stays)
    ON admissionheight, admissionweight INTO NAME item VALUE number
), facts AS (
    SELECT
        patientunitstayid, beforehand() AS minutes, code, converted(number, concept) AS value,
        measurement_fault(number, NULL, concept) AS fault
    FROM sizes JOIN concept_items AS concept USING (item)
    UNION ALL
    SELECT patientunitstayid, hospitaladmitoffset, 'encounter/admission/unknown', NULL, NULL FROM stays
    UNION ALL
    SELECT patientunitstayid, 0, 'encounter/unit/intensive_care', NULL, NULL FROM stays
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(minutes) AS time,
    time AS available_at, code, value, fault
FROM facts;
