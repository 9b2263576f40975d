-- Complications from billing codes, which have no time and no present-on-admission flag.
-- The condition was there already if it is chronic, is the stay's primary diagnosis, was billed in the 30 days before
-- the operation (or ever, if it recurs), or is billed for a stay that ended before onset counts or by the
-- prediction time.
-- Any other code of the stay is an event with no time. A code of a later admission is an event at that admission.
INSERT INTO findings BY NAME
WITH billed AS MATERIALIZED (
    FROM diagnoses_icd SEMI JOIN followed USING (subject_id)
), prefixes AS (
    SELECT icd_code, icd_version, left(icd_code, unnest(range(3, length(icd_code) + 1))) AS prefix
    FROM (SELECT DISTINCT icd_code, icd_version FROM billed)
), meanings AS (
    SELECT icd_code, icd_version, outcome, recurs, arg_max(meaning, length(prefix)) AS meaning
    FROM prefixes JOIN outcome_codes USING (icd_version, prefix)
    GROUP BY ALL
), coded AS (
    SELECT
        sample_id, outcome, meaning, recurs, admittime, counts_from,
        hadm_id = encounter_id AS in_stay,
        NOT in_stay AND admittime <= admitted_at AS is_earlier,
        CASE
            WHEN getvariable('any_code_counts') THEN NULL
            WHEN meaning = 'chronic' AND (in_stay OR is_earlier) THEN 'chronic condition'
            WHEN in_stay AND seq_num = 1 THEN 'primary diagnosis'
            WHEN is_earlier AND (recurs OR dischtime >= operated_at - INTERVAL 30 DAYS) THEN 'earlier admission'
            WHEN NOT is_earlier AND (if(in_stay, dischtime, admittime) < counts_from OR dischtime <= prediction_time)
                THEN 'already evident: billing code'
        END AS ruled_out_by
    FROM billed
    JOIN meanings USING (icd_code, icd_version)
    JOIN admissions USING (subject_id, hadm_id)
    JOIN followed USING (subject_id)
    WHERE meaning <> 'ignored' AND outcome IN (SELECT outcome FROM label_outcomes)
)
SELECT
    sample_id, outcome, in_stay,
    if(ruled_out_by IS NULL, 'event', 'present') AS finding,
    CASE WHEN NOT in_stay THEN greatest(admittime, counts_from) END AS time,
    coalesce(ruled_out_by, if(in_stay, 'billing code', 'billing code of a readmission')) AS evidence
FROM coded
WHERE ruled_out_by IS NOT NULL OR (
    NOT is_earlier AND (meaning = 'acute' OR recurs)
    -- Where the stay has creatinines, they decide.
    AND NOT (in_stay AND outcome = 'aki' AND sample_id IN (
        SELECT sample_id FROM findings WHERE outcome = 'aki' AND finding = 'observed' AND in_stay
    ))
);

-- The absence of a code means something only if the stay was coded and the patient lived until onset counts.
INSERT INTO findings BY NAME
SELECT sample_id, outcome, 'observed' AS finding, true AS in_stay
FROM followed, (SELECT DISTINCT outcome FROM outcome_codes)
WHERE encounter_id IN (SELECT hadm_id FROM diagnoses_icd)
    AND outcome IN (SELECT outcome FROM label_outcomes)
    AND (outcome <> 'aki' OR getvariable('coded_events'))
    AND (coalesce(died_at >= counts_from, true) OR getvariable('any_code_counts'));
