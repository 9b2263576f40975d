-- Grain: one event per unit stay and chronic condition.
-- Available: beforehand, as a declared exception. The history is nearly always typed in after unit admission, but it
-- was known before. A note entered after the first day could list a complication, and is not read.
CREATE OR REPLACE VIEW pasthistory_events AS
SELECT DISTINCT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(beforehand()) AS time,
    time AS available_at, 'declared/history/' || condition AS code
FROM pasthistory JOIN history_paths ON contains(pasthistorypath, part)
WHERE patientunitstayid IN (FROM timelines) AND pasthistoryenteredoffset <= 24 * 60;
