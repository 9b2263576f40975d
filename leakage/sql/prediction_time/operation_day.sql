-- Grain: one row per sample: the midnight that begins the first day on which its admission has an operation.
-- The cohort decides which kinds of operation count, so an earlier one matters only if the cohort takes its group.
CREATE OR REPLACE TEMP TABLE expected_times AS
SELECT sample_id, min(date_trunc('day', chartdate)) AS expected
FROM anchored
JOIN procedures_icd ON hadm_id = encounter_id
JOIN procedure_codes USING (icd_code, icd_version)
WHERE is_operation AND (
    chartdate::DATE = prediction_time::DATE
    OR procedure_codes.procedure_group IN (SELECT declared_procedure_group::VARCHAR FROM anchored)
)
GROUP BY sample_id;
