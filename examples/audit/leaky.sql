-- Three features that look preoperative on a MIMIC-IV cohort. Only one is.
SELECT
    sample_id,
    declared_age AS age,
    (
        SELECT count(*) FROM labevents
        WHERE subject_id = samples.subject_id AND charttime < prediction_time
    ) AS labs_drawn,
    (
        SELECT count(*) FROM diagnoses_icd WHERE hadm_id = samples.encounter_id
    ) AS diagnoses
FROM samples;
