-- Grain: one event per home medication, with its dose, and one per class of its drug.
-- Available: at the later of the note's time and its entry. It is not among the declared exceptions.
CREATE OR REPLACE VIEW home_medications AS
SELECT *, coalesce(drugname, 'hicl' || drughiclseqno) AS drug, concat('hicl', drughiclseqno) AS route
FROM admissiondrug;

CREATE OR REPLACE TABLE home_drugs AS
WITH names AS (SELECT DISTINCT drug, route FROM home_medications)
FROM drug_and_class_codes(names, 'eicu');

CREATE OR REPLACE VIEW admissiondrug_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(drugoffset) AS time,
    known_at(time, at_minute(drugenteredoffset), order_delay()) AS available_at,
    dose(is_drug, drugdosage, dose_unit) AS value, dosed_code(home_drugs.code, value, dose_unit) AS code
FROM home_medications
LEFT JOIN home_drugs USING (drug, route)
LEFT JOIN dose_units AS dose_unit ON written = lower(drugunit)
WHERE patientunitstayid IN (FROM timelines);
