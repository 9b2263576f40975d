-- Grain: one event per charted rate of an infusion, and one per class of its drug. The name ends in the rate's unit.
-- Available: at infusionoffset, when it was entered.
CREATE OR REPLACE TABLE infused_drugs AS
WITH names AS (SELECT DISTINCT drugname AS drug, '' AS route FROM infusiondrug)
SELECT *, lower(regexp_extract(drug, '\(([^()]*)\)$', 1)) AS written FROM drug_and_class_codes(names, 'eicu');

CREATE OR REPLACE VIEW infusiondrug_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(infusionoffset) AS time,
    time AS available_at, dose(is_drug, try_cast(drugrate AS DOUBLE), dose_unit) AS value,
    dosed_code(infused_drugs.code, value, dose_unit) AS code,
    CASE WHEN try_cast(drugrate AS DOUBLE) = 0 THEN 'not a dose given' END AS fault
FROM infusiondrug LEFT JOIN infused_drugs ON drug = drugname LEFT JOIN dose_units AS dose_unit USING (written)
WHERE patientunitstayid IN (FROM timelines);
