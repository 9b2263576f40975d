-- Grain: one row per admission: its patient, and all that each declared column may depend on.
-- Its urgency is known from the start of its day.
CREATE OR REPLACE TEMP VIEW recorded AS
SELECT
    hadm_id AS encounter_id, subject_id AS timeline, subject_id AS patient,
    anchor_age + year(admittime) - anchor_year AS age, gender AS sex, race AS ethnicity, admission_type AS emergency,
    NULL AS operation, NULL AS operation_type, NULL AS department, date_trunc('day', admittime) AS known_from
FROM admissions LEFT JOIN patients USING (subject_id);

-- Grain: one row per admission and group that it may be given, known from the start of that operation's day.
CREATE OR REPLACE TEMP VIEW recorded_groups AS
SELECT hadm_id AS encounter_id, procedure_group, date_trunc('day', chartdate) AS known_from
FROM procedures_icd JOIN procedure_codes USING (icd_code, icd_version);
