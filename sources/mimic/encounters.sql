-- The building blocks that a MIMIC-IV cohort's SQL may read.

-- A procedure has only a date, so it is compared with the admission's dates.
CREATE MACRO is_dated_in_stay(operated_at, admitted_at, discharged_at) AS
    operated_at::DATE BETWEEN admitted_at::DATE AND discharged_at::DATE;

-- A few recorded deaths precede the stay, and an organ donor's admission follows the death.
CREATE MACRO is_alive_for(operated_at, admitted_at, died_at) AS
    died_at IS NULL OR (died_at > admitted_at AND died_at >= operated_at);

-- Grain: one row per billed operating-room procedure. operated_at is 00:00 on its date.
CREATE TABLE operations AS
SELECT
    subject_id, hadm_id AS encounter_id, date_trunc('day', chartdate) AS operated_at, icd_code, icd_version,
    procedure_group, priority
FROM procedures_icd
JOIN procedure_codes USING (icd_code, icd_version)
JOIN procedure_groups USING (procedure_group)
WHERE is_operation;

-- Grain: one row per admission. Its operation is its first, and the gravest of that day.
CREATE TABLE encounters AS
WITH hospital_deaths AS (
    -- The flag can be set with no time, and a time of 00:00 is only a date, so the discharge stands in for both.
    SELECT subject_id, min(CASE
        WHEN deathtime IS NULL OR deathtime = date_trunc('day', dischtime) THEN dischtime ELSE deathtime
    END) AS died_at
    FROM admissions
    WHERE hospital_expire_flag = 1 OR deathtime IS NOT NULL
    GROUP BY subject_id
), people AS (
    -- dod is a date. Placed at its midnight, a death would precede everything else of its day.
    SELECT
        patients.*,
        least(hospital_deaths.died_at, date_trunc('day', dod) + INTERVAL '23:59:59') AS died_at
    FROM patients LEFT JOIN hospital_deaths USING (subject_id)
), first_operations AS (
    SELECT
        encounter_id, min(operated_at) AS operated_at,
        arg_min(procedure_group, (operated_at, priority)) AS procedure_group
    FROM operations
    GROUP BY encounter_id
)
SELECT
    subject_id,
    hadm_id AS encounter_id,
    subject_id AS timeline_id,
    anchor_age + year(admittime) - anchor_year AS age,
    CASE WHEN gender IN ('F', 'M') THEN gender END AS sex,
    ethnic_group(race) AS ethnicity,
    admission_type NOT IN ('ELECTIVE', 'SURGICAL SAME DAY ADMISSION') AS emergency,
    admittime AS admitted_at,
    dischtime AS discharged_at,
    died_at,
    coalesce(hospital_expire_flag = 1 OR deathtime IS NOT NULL OR died_at <= dischtime, false) AS died_in_hospital,
    operated_at,
    procedure_group,
    -- Added to a shifted year, this gives the middle of the three real years that it could be.
    try_cast(left(anchor_year_group, 4) AS INTEGER) + 1 - anchor_year AS year_shift,
    anchor_year + year_shift AS anchored_in,
    coalesce(ethnicity, 'unknown') AS group_ethnicity
FROM admissions
JOIN people USING (subject_id)
LEFT JOIN first_operations ON first_operations.encounter_id = hadm_id;

-- Grain: one row per spell in an ICU. icustays also holds step-down units and a few wards, alone or joined to an ICU
-- stay. A row that touches one is cut into its transfers. A unit that is not known is taken for an ICU.
CREATE MACRO is_icu(unit) AS
    unit NOT IN (SELECT careunit FROM care_unit_kinds WHERE kind <> 'intensive_care')
    AND NOT regexp_matches(unit, '(?i)intermediate|step.?down');

CREATE VIEW icu_rows AS
WITH moves AS MATERIALIZED (
    SELECT
        stay_id, hadm_id, in_icu, move.intime,
        coalesce(lead(move.intime) OVER (in_stay ORDER BY move.intime, in_icu), stay.outtime) AS outtime
    FROM icustays AS stay JOIN (SELECT *, is_icu(careunit) AS in_icu FROM transfers) AS move USING (hadm_id)
    WHERE move.intime >= stay.intime AND coalesce(move.intime < stay.outtime, true) AND careunit IS NOT NULL
        AND eventtype IS DISTINCT FROM 'discharge'
    WINDOW in_stay AS (PARTITION BY stay_id)
    QUALIFY bool_or(NOT in_icu) OVER in_stay AND bool_or(move.intime = stay.intime) OVER in_stay
), spells AS (
    SELECT hadm_id, intime, outtime FROM moves WHERE in_icu
    UNION ALL
    SELECT hadm_id, intime, outtime FROM icustays ANTI JOIN moves USING (stay_id)
    WHERE coalesce(is_icu(first_careunit), true) OR is_icu(last_careunit)
)
SELECT hadm_id AS encounter_id, intime AS entered_at, if(outtime < intime, intime, outtime) AS left_at FROM spells;
