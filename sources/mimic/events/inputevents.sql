-- Grain: one event per ICU infusion or bolus, with its rate or else its amount, and one per class of its drug.
-- Available: at the later of starttime and storetime. An amount describes the finished interval, so it also waits
-- for endtime. The status is not read.
CREATE OR REPLACE TABLE input_drugs AS
WITH labels AS (SELECT DISTINCT label AS drug, '' AS route FROM d_items SEMI JOIN inputevents USING (itemid))
SELECT itemid, code, is_drug FROM drug_and_class_codes(labels, 'mimic') JOIN d_items ON label = drug;

CREATE OR REPLACE VIEW inputevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, starttime AS time,
    CASE WHEN is_drug AND rate IS NULL THEN if(endtime IS NULL, NULL, greatest(begun_at, endtime)) ELSE begun_at END
        AS available_at,
    dose(is_drug, coalesce(rate, amount), dose_unit) AS value,
    coalesce(dosed_code(input_drugs.code, value, dose_unit), 'medication/mimic/' || itemid) AS code
FROM (SELECT *, known_at(starttime, storetime, infusion_delay()) AS begun_at FROM inputevents)
LEFT JOIN input_drugs USING (itemid)
LEFT JOIN dose_units AS dose_unit ON written = lower(if(rate IS NULL, amountuom, rateuom))
WHERE subject_id IN (FROM timelines);
