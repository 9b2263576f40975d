-- Grain: one event per home medication and class of its drug.
-- Available: at the later of the note's time and its entry. It is not among the declared exceptions.
CREATE OR REPLACE TABLE home_drugs AS
WITH names AS (SELECT DISTINCT drugname AS drug, '' AS route FROM admissiondrug)
FROM drug_codes(names, 'eicu');

CREATE OR REPLACE VIEW admissiondrug_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(drugoffset) AS time,
    known_at(time, at_minute(drugenteredoffset), order_delay()) AS available_at, code
FROM admissiondrug LEFT JOIN home_drugs ON drug = drugname
WHERE patientunitstayid IN (FROM timelines);
