-- Grain: one row per sample: the start of anaesthesia, or of the operation if that is not recorded or is earlier.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT
    sample_id,
    TIMESTAMP '2100-01-01'
        + to_minutes(if(anstart_time IS NULL OR opstart_time < anstart_time, opstart_time, anstart_time)) AS expected
FROM anchored JOIN operations ON op_id = encounter_id;
