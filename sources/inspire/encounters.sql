-- The building blocks that an INSPIRE cohort's SQL may read. Each patient has one clock, which starts at the epoch.

-- Grain: one row per operation.
CREATE TABLE encounters AS
WITH timed AS (
    SELECT
        *,
        least(anstart_time, opstart_time) AS started,
        -- Discharge is only a date, and one before the operation's is a mistake.
        CASE WHEN at_minute(discharge_time) >= date_trunc('day', at_minute(started))
            THEN date_trunc('day', at_minute(discharge_time)) END AS discharge_day,
        list_filter([opend_time, anend_time, orout_time], lambda minute: minute >= started) AS ends
    FROM operations
), people AS (
    -- The time of a death in hospital may stand on any of the patient's rows. The registry gives the midnight before
    -- the death was registered, which for 95% is under 35 days after it, so that counts only if there is no other time.
    SELECT
        subject_id,
        at_minute(min(inhosp_death_time)) AS timed_death,
        date_trunc('day', at_minute(min(allcause_death_time))) AS registered_on,
        coalesce(timed_death, registered_on + INTERVAL '23:59:59') AS died_at,
        greatest(at_minute(max(started)), max(discharge_day)) AS last_in_hospital,
        CASE WHEN timed_death IS NULL AND died_at IS NOT NULL
            THEN least(died_at, greatest(registered_on - INTERVAL 35 DAYS, last_in_hospital)) END AS earliest_death,
        count(case_id) > 0 AS in_vitaldb
    FROM timed
    GROUP BY subject_id
)
SELECT
    subject_id,
    op_id AS encounter_id,
    subject_id AS timeline_id,
    hadm_id AS admission_id,
    age,
    sex,
    emop = 1 AS emergency,
    coalesce(department_name, timed.department) AS department,
    procedure_group,
    coalesce(asa = 6, false) AS deceased_donor,
    in_vitaldb,
    at_minute(started) AS operated_at,
    at_minute(ends[1]) AS surgery_ended_at,
    at_minute(ends[-1]) AS left_room_at,
    coalesce(started <= orout_time, started IS NOT NULL) AS is_timed,
    at_minute(least(admission_time, started)) AS admitted_at,
    discharge_day + INTERVAL '23:59:59' AS discharged_at,
    died_at,
    earliest_death,
    CASE WHEN discharged_at IS NOT NULL THEN coalesce(died_at <= discharged_at, false) END AS died_in_hospital,
    coalesce(asa::VARCHAR, 'unknown') AS group_asa,
    coalesce(department_name, timed.department, 'unknown') AS group_department
FROM timed
JOIN people USING (subject_id)
LEFT JOIN procedure_codes USING (icd10_pcs)
LEFT JOIN department_names USING (department);

-- Grain: one row per operation and ICU stay that follows it. Up to version 1.4.2 a stay was linked by patient alone, so
-- all of a patient's stays are matched again, by the rule that the makers announced for 1.5.
CREATE TABLE icu_rows AS
WITH recorded_stays AS (
    SELECT DISTINCT
        subject_id, at_minute(icuin_time) AS entered_at,
        CASE WHEN icuout_time >= icuin_time THEN at_minute(icuout_time) END AS left_at
    FROM operations
)
SELECT encounter_id, entered_at, left_at
FROM encounters JOIN recorded_stays USING (subject_id)
WHERE entered_at BETWEEN operated_at AND least(left_room_at + INTERVAL 24 HOURS, discharged_at)
    AND left_room_at IS NOT NULL;
