-- Grain: one row per unit stay of the cohort: its patient, and all that each declared column may depend on.
-- The operation has no date, so its day is taken to begin 24 hours before ICU admission.
CREATE OR REPLACE TEMP VIEW recorded AS
WITH admission_forms AS (
    SELECT
        patientunitstayid,
        list(DISTINCT admitdxpath ORDER BY admitdxpath) FILTER (admitdxpath LIKE '%|Elective|%') AS elective,
        list(admitdxpath) FILTER (admitdxpath LIKE '%|All Diagnosis|Operative|%') AS operations
    FROM admissiondx
    GROUP BY patientunitstayid
)
SELECT
    patientunitstayid AS encounter_id, patientunitstayid AS timeline, uniquepid AS patient,
    list_transform(list_append(operations, apacheadmissiondx), lambda dx: apache_procedure_group(dx)) AS procedure_groups,
    age, gender AS sex, ethnicity, elective AS emergency, NULL AS operation, NULL AS operation_type, NULL AS department,
    TIMESTAMP '2099-12-31' AS known_from
FROM patient LEFT JOIN admission_forms USING (patientunitstayid)
WHERE patientunitstayid IN (SELECT encounter_id FROM samples);

CREATE OR REPLACE TEMP VIEW recorded_groups AS
SELECT encounter_id, unnest(procedure_groups) AS procedure_group, known_from FROM recorded;
