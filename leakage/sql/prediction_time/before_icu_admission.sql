-- Grain: one row per sample: a fixed margin before offset 0, which is the unit admission.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT sample_id, TIMESTAMP '2100-01-01' - to_seconds(3600 * getvariable('hours_before_icu')) AS expected
FROM anchored JOIN patient ON patientunitstayid = encounter_id;
