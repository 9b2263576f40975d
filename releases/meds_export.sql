-- Grain: one row per event of a MEDS subject in one split. MEDS has one time, and it is the time of availability.
-- An event that several of a patient's samples can see is written once; events that repeat within a sample still do.
CREATE OR REPLACE VIEW meds_data AS
WITH numbered_events AS (
    SELECT
        if(getvariable('by_patient'), subject_id, encounter_id) AS subject_id,
        available_at, code, value, time AS measured_at,
        row_number() OVER (PARTITION BY sample_id, time, available_at, code, value) AS repetition
    FROM visible_events JOIN samples USING (sample_id)
    WHERE split = getvariable('split')
)
SELECT subject_id, available_at AS time, code, value::FLOAT AS numeric_value, measured_at
FROM (SELECT DISTINCT * FROM numbered_events)
ORDER BY subject_id, time NULLS FIRST, measured_at, code, numeric_value;
