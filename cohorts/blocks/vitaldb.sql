-- The building block that a VitalDB cohort's SQL may read. Each case has its own clock, which starts at the epoch.

-- A missing time is written as a placeholder about 117 years in the past.
CREATE MACRO case_time(seconds) AS CASE WHEN abs(seconds) < 1e9 THEN at_second(seconds) END;

-- Grain: one row per case.
CREATE TABLE encounters AS
WITH operation_groups AS MATERIALIZED (
    SELECT opname, optype, vitaldb_procedure_group(opname, optype) AS procedure_group
    FROM (SELECT DISTINCT opname, optype FROM clinical_data)
)
SELECT
    subjectid AS subject_id,
    caseid AS encounter_id,
    caseid AS timeline_id,
    if(cases.age = '>89', '91', cases.age)::DOUBLE AS age,  -- as MIMIC-IV stores it
    CASE WHEN cases.sex IN ('F', 'M') THEN cases.sex END AS sex,
    emop = 1 AS emergency,
    cases.opname AS operation,
    cases.optype AS operation_type,
    department,
    procedure_group,
    -- ASA 6 does not mark the donors.
    coalesce(dx ILIKE '%cadaveric donor%', false) AS deceased_donor,
    least(case_time(anestart), case_time(0)) AS operated_at,
    case_time(opend) AS surgery_ended_at,
    -- adm and dis are midnights, so adm gives the case's time of day.
    case_time(adm) AS admitted_at,
    CASE WHEN abs(adm) < 1e9 AND abs(dis) < 1e9 THEN round((dis + fmod(-adm, 86400)) / 86400) END AS stay_days,
    case_time(dis) + INTERVAL '23:59:59' AS discharged_at,
    death_inhosp = 1 AS died_in_hospital,
    NULL::TIMESTAMP AS died_at,
    -- icu_days is the patient's total, so it cannot be given to one of several cases. Nor is a total of 0 kept for
    -- them, or their label could only be 0.
    CASE WHEN count(*) OVER (PARTITION BY subjectid) = 1 THEN cases.icu_days END AS icu_days,
    coalesce(asa::VARCHAR, 'unknown') AS group_asa,
    coalesce(department, 'unknown') AS group_department
FROM clinical_data AS cases
JOIN operation_groups AS groups
    ON cases.opname IS NOT DISTINCT FROM groups.opname AND cases.optype IS NOT DISTINCT FROM groups.optype;

-- ICU days have no times.
CREATE TABLE icu_rows (encounter_id BIGINT, entered_at TIMESTAMP, left_at TIMESTAMP);
