-- Grain: one row per course and unit stay of its hospital stay. Evidence from all of them counts.
CREATE TABLE followed_stays AS
SELECT course_id, patientunitstayid, clock_shift, watched_until FROM courses JOIN unit_stays USING (encounter_id);

-- Grain: one row per course and plausible creatinine, in its final revision, and one for the admission weight.
CREATE TABLE measurements AS
WITH final_results AS (
    SELECT lab.* REPLACE (coalesce(labresult, result_in(labresulttext)) AS labresult)
    FROM lab JOIN concept_items ON item = labname
    WHERE code = 'lab/creatinine' AND patientunitstayid IN (SELECT patientunitstayid FROM followed_stays)
    QUALIFY row_number() OVER (
        PARTITION BY patientunitstayid, labresultoffset
        ORDER BY labresultrevisedoffset DESC, coalesce(lab.labresult, result_in(labresulttext)) DESC
    ) = 1
)
SELECT course_id, code, at_minute(labresultoffset + clock_shift) AS time, converted(labresult, concept) AS value
FROM final_results JOIN followed_stays USING (patientunitstayid) JOIN concept_items AS concept ON item = labname
WHERE measurement_fault(labresult, labmeasurenamesystem, concept) IS NULL AND coalesce(time <= watched_until, true)
UNION ALL
SELECT course_id, code, operated_at, admissionweight
FROM courses JOIN patient ON patientunitstayid = encounter_id JOIN concept_items AS concept ON item = 'admissionweight'
WHERE measurement_fault(admissionweight, NULL, concept) IS NULL;

CREATE TABLE recorded_baselines (course_id BIGINT, creatinine DOUBLE);
