-- Grain: one event per code of an entry in the ICU's problem list. An entry gives dotted codes of both ICD versions.
-- Available: at diagnosisoffset, when it was entered. activeupondischarge is the future.
CREATE OR REPLACE VIEW diagnosis_events AS
WITH codes AS (
    SELECT patientunitstayid, diagnosisoffset, trim(unnest(string_split(coalesce(icd9code, ''), ','))) AS dotted
    FROM diagnosis
    WHERE patientunitstayid IN (FROM timelines)
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(diagnosisoffset) AS time,
    time AS available_at,
    -- ICD-9's E codes have three digits before the dot, and ICD-10's two.
    CASE WHEN regexp_matches(dotted, '^([0-9V]|E[0-9]{3})') THEN 'diagnosis/icd9/' ELSE 'diagnosis/icd10/' END
        || replace(nullif(dotted, ''), '.', '') AS code
FROM codes;
