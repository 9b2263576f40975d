-- Grain: one row per sample: the end of surgery, not of anaesthesia or of the recording.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT sample_id, TIMESTAMP '2100-01-01' + to_seconds(opend) AS expected
FROM anchored JOIN clinical_data ON caseid = encounter_id;
