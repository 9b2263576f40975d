-- Grain: one event per ICU infusion or bolus, and class of its drug.
-- Available: at the later of starttime and storetime. endtime, amount and status describe the finished infusion.
CREATE OR REPLACE TABLE input_drugs AS
WITH labels AS (SELECT DISTINCT label AS drug, '' AS route FROM d_items SEMI JOIN inputevents USING (itemid))
SELECT itemid, code FROM drug_codes(labels, 'mimic') JOIN d_items ON label = drug;

CREATE OR REPLACE VIEW inputevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, starttime AS time,
    known_at(starttime, storetime, infusion_delay()) AS available_at,
    coalesce(input_drugs.code, 'medication/mimic/' || itemid) AS code
FROM inputevents LEFT JOIN input_drugs USING (itemid)
WHERE subject_id IN (FROM timelines);
