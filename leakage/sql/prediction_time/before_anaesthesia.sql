-- Grain: one row per sample: the start of anaesthesia, unless the recording began first. The recording starts at 0.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT sample_id, TIMESTAMP '2100-01-01' + to_seconds(if(anestart < 0, anestart, 0)) AS expected
FROM anchored JOIN clinical_data ON caseid = encounter_id;
