-- Grain: one event per bedside procedure, line or scan in the ICU.
-- Available: at the later of starttime and storetime. Most intervals are stored only once they have ended, so one
-- with no storetime counts from its end. value is the duration, and is not read.
CREATE OR REPLACE VIEW procedureevents_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, starttime AS time,
    known_at(starttime, coalesce(storetime, endtime + bedside_delay()), NULL::INTERVAL) AS available_at,
    'procedure/mimic/' || itemid AS code,
    CASE WHEN coalesce(storetime, endtime) IS NULL AND NOT getvariable('event_time') THEN 'no time' END AS fault
FROM procedureevents
WHERE subject_id IN (FROM timelines);
