-- Grain: one row per sample: the start that the user gives, which should be that of anaesthesia.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT sample_id, started_at AS expected FROM anchored JOIN operations ON operation_id = encounter_id;
