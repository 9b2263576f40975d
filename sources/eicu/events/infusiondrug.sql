-- Grain: one event per charted rate of an infusion, and class of its drug. Units vary by row, so the rate is not kept.
-- Available: at infusionoffset, when it was entered.
CREATE OR REPLACE TABLE infused_drugs AS
WITH names AS (SELECT DISTINCT drugname AS drug, '' AS route FROM infusiondrug)
FROM drug_codes(names, 'eicu');

CREATE OR REPLACE VIEW infusiondrug_events AS
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(infusionoffset) AS time,
    time AS available_at, code,
    CASE WHEN try_cast(drugrate AS DOUBLE) = 0 THEN 'not a dose given' END AS fault
FROM infusiondrug LEFT JOIN infused_drugs ON drug = drugname
WHERE patientunitstayid IN (FROM timelines);
