-- From a MEDS dataset's one table of events to the given_ tables. A midnight is taken for a date.

-- Grain: one row per code in the data. ICD codes are written ICD10CM/I21.4, or DIAGNOSIS//ICD//10//I214.
CREATE TABLE codes AS
WITH used AS (
    SELECT code, count(*) AS events, count(numeric_value) > 0 AS is_numeric FROM meds_events GROUP BY code
), parents AS (
    SELECT code, unnest(list_append(parent_codes, code)) AS parent FROM used LEFT JOIN code_meanings USING (code)
)
SELECT
    used.*, description, concept,
    try_cast(regexp_extract(code, '^(?:ICD|(?:DIAGNOSIS|PROCEDURE)//ICD//)(9|10)', 1) AS INTEGER) AS icd_version,
    replace(split_part(code, '/', -1), '.', '') AS icd_code,
    icd_version IS NOT NULL AND regexp_matches(code, '^(ICD9Proc|ICD10PCS|PROCEDURE)') AS is_billed_procedure
FROM used
LEFT JOIN (SELECT code, min(description) AS description FROM code_meanings GROUP BY code) USING (code)
LEFT JOIN (SELECT code, min(concept) AS concept FROM parents JOIN loinc_concepts USING (parent) GROUP BY code) USING (code);

-- Grain: one row per code and role that it has.
CREATE TABLE code_roles AS
SELECT code, role FROM codes
JOIN role_patterns ON regexp_full_match(code, replace(regexp_escape(pattern), '\*', '.*'))
UNION SELECT code, lower(code[6:]) FROM codes WHERE code IN ('MEDS_BIRTH', 'MEDS_DEATH')
UNION SELECT code, 'diagnosis' FROM codes WHERE icd_version IS NOT NULL AND NOT is_billed_procedure
UNION SELECT code, 'medication' FROM codes WHERE list_contains(getvariable('drugs'), lower(code))
UNION SELECT code, 'operation' FROM codes
WHERE list_contains(getvariable('procedures'), lower(code))
    OR (is_billed_procedure AND if(icd_version = 9, is_icd9_operation(icd_code), is_icd10_operation(icd_code)));

CREATE MACRO events_of(wanted) AS TABLE
FROM meds_events WHERE code IN (SELECT code FROM code_roles WHERE role = wanted);

CREATE VIEW passed_over AS
SELECT split_part(code, '/', 1) AS kind, sum(events)::BIGINT AS events
FROM codes ANTI JOIN code_roles USING (code)
WHERE NOT is_numeric
GROUP BY ALL;

CREATE OR REPLACE VIEW given_meanings AS
SELECT
    code AS name, description, concept,
    CASE WHEN is_billed_procedure THEN if(icd_version = 9, group_of_icd9(icd_code), group_of_icd10(icd_code)) END
        AS procedure_group
FROM codes;

-- Grain: one row per admission. It ends at its own `end`, or at the first discharge up to the next admission.
-- A discharge on its first day that ends the stay before it gives way to the next.
CREATE TABLE admissions AS
WITH starts AS (
    SELECT
        subject_id, time AS admitted_at, max("end") AS ends_at,
        lead(admitted_at) OVER (PARTITION BY subject_id ORDER BY admitted_at) AS next_at
    FROM events_of('admission')
    WHERE time IS NOT NULL
    GROUP BY subject_id, time
), urgencies AS (
    SELECT subject_id, time AS admitted_at, if(bool_or(role = 'elective'), 'no', 'yes') AS emergency
    FROM meds_events JOIN code_roles USING (code)
    WHERE role IN ('elective', 'emergency')
    GROUP BY ALL
), discharges AS (
    SELECT subject_id AS whose, time, lead(time) OVER (PARTITION BY subject_id ORDER BY time) AS next_time
    FROM (SELECT DISTINCT subject_id, time FROM events_of('discharge'))
), ended AS (
    SELECT starts.*, CASE
        WHEN time = lag(time) OVER (PARTITION BY subject_id ORDER BY admitted_at) AND time::DATE = admitted_at::DATE
            AND next_time <= coalesce(next_at, next_time) THEN next_time
        WHEN time <= coalesce(next_at, time) THEN time
    END AS left_at
    FROM starts ASOF LEFT JOIN discharges ON whose = subject_id AND admitted_at < at_latest(time)
)
SELECT subject_id AS patient_id, admitted_at, emergency, coalesce(ends_at, left_at) AS discharged_at
FROM ended LEFT JOIN urgencies USING (subject_id, admitted_at);

CREATE OR REPLACE VIEW given_stays AS FROM admissions;

-- Grain: one row per operating-room code. Those of one patient and time are one operation.
CREATE OR REPLACE TABLE sorted_operations AS
WITH people AS (
    SELECT
        subject_id,
        min(time) FILTER (role = 'birth') AS born_at,
        min(time) FILTER (role = 'death') AS died_at,
        CASE WHEN bool_or(role = 'female') <> bool_or(role = 'male') THEN if(bool_or(role = 'male'), 'M', 'F') END AS sex
    FROM meds_events JOIN code_roles USING (code)
    WHERE role IN ('birth', 'death', 'female', 'male')
    GROUP BY subject_id
), in_stays AS (
    -- A date on which one stay ends and the next begins goes to the later one.
    SELECT subject_id, code, time, admitted_at, discharged_at, emergency
    FROM events_of('operation') ASOF LEFT JOIN admissions ON patient_id = subject_id AND at_latest(time) >= admitted_at
), icu_entries AS (
    SELECT subject_id, admitted_at, min(time) AS icu_at
    FROM events_of('icu') ASOF JOIN admissions ON patient_id = subject_id AND at_latest(time) >= admitted_at
    GROUP BY ALL
)
SELECT
    subject_id AS patient_id, concat_ws(' ', subject_id, time) AS operation_id, code AS operation, time AS started_at,
    admitted_at, discharged_at, date_sub('year', born_at, time)::VARCHAR AS age, sex, emergency, died_at, icu_at
FROM in_stays LEFT JOIN people USING (subject_id) LEFT JOIN icu_entries USING (subject_id, admitted_at);

CREATE TABLE no_operations AS FROM given_operations;
CREATE OR REPLACE VIEW given_operations AS FROM no_operations UNION ALL BY NAME FROM sorted_operations;

-- MEDS-Extract ends a test's code with its unit, as in LAB//50912//mg/dL.
CREATE OR REPLACE VIEW given_measurements AS
SELECT
    subject_id AS patient_id, code AS name, coalesce(numeric_value::VARCHAR, text_value) AS value,
    coalesce(unit, nullif(regexp_extract(code, '^.+//.+//(.+)$', 1), '')) AS unit, time, NULL::TIMESTAMP AS recorded_at
FROM meds_events
WHERE code IN (SELECT code FROM codes ANTI JOIN code_roles USING (code) WHERE is_numeric);

CREATE OR REPLACE VIEW given_medications AS
SELECT subject_id AS patient_id, code AS name, time, NULL::TIMESTAMP AS recorded_at FROM events_of('medication');

-- Converters often stamp a billing code with its admission, so one that is dated within a stay waits for its end.
CREATE OR REPLACE VIEW given_diagnoses AS
SELECT
    subject_id AS patient_id, icd_code AS code, icd_version::VARCHAR AS system, (seq_num = '1')::VARCHAR AS is_primary,
    CASE
        WHEN admitted_at IS NULL THEN time
        WHEN discharged_at IS NOT NULL THEN greatest(time, discharged_at)
    END AS recorded_at
FROM events_of('diagnosis') AS diagnosis JOIN codes USING (code)
ASOF LEFT JOIN admissions ON patient_id = subject_id AND at_latest(time) >= admitted_at;
