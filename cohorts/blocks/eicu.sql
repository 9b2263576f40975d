-- The building blocks that an eICU cohort's SQL may read. Each unit stay has its own clock, which starts at the epoch.

-- Grain: one row per unit stay. ICU admission stands in for the end of its operation.
CREATE TABLE encounters AS
WITH admission_forms AS (
    SELECT
        patientunitstayid,
        -- A search for the word alone would also find "Non-operative".
        min(admitdxpath) FILTER (starts_with(admitdxpath, 'admission diagnosis|All Diagnosis|Operative|')) AS path,
        bool_or(admitdxpath = 'admission diagnosis|Elective|No')
            FILTER (starts_with(admitdxpath, 'admission diagnosis|Elective|')) AS emergency
    FROM admissiondx
    GROUP BY patientunitstayid
), path_groups AS MATERIALIZED (
    SELECT path, apache_procedure_group(path) AS procedure_group FROM (SELECT DISTINCT path FROM admission_forms)
)
SELECT
    min(patientunitstayid) OVER (PARTITION BY uniquepid) AS subject_id,
    patientunitstayid AS encounter_id,
    patientunitstayid AS timeline_id,
    patienthealthsystemstayid AS hospital_stay_id,
    unitvisitnumber AS unit_visit,
    if(patient.age = '> 89', '91', patient.age)::INTEGER AS age,  -- as MIMIC-IV stores it
    CASE gender WHEN 'Female' THEN 'F' WHEN 'Male' THEN 'M' END AS sex,
    ethnic_group(patient.ethnicity) AS ethnicity,
    emergency,
    at_minute(hospitaladmitoffset) AS admitted_at,
    at_minute(hospitaldischargeoffset) AS discharged_at,
    coalesce(bool_or(unitdischargestatus = 'Expired') OVER hospital_stay, false) AS died_in_unit,
    -- A few die in the unit and then leave hospital alive. Their outcome is unknown. So is that of every stay with no
    -- status, which could only be known as a death.
    CASE hospitaldischargestatus WHEN 'Expired' THEN true WHEN 'Alive' THEN nullif(died_in_unit, true) END
        AS died_in_hospital,
    CASE WHEN died_in_hospital THEN discharged_at END AS died_at,
    path IS NOT NULL AS operative,
    at_minute(0) AS operated_at,
    procedure_group,
    coalesce(ethnic_group(patient.ethnicity), 'unknown') AS group_ethnicity,
    coalesce(hospitalid::VARCHAR, 'unknown') AS group_hospital
FROM patient
LEFT JOIN admission_forms USING (patientunitstayid)
LEFT JOIN path_groups USING (path)
WINDOW hospital_stay AS (PARTITION BY patienthealthsystemstayid);

-- Grain: one row per unit stay and unit stay of the same hospital stay, itself included.
-- Adding clock_shift to the other's offset puts it on the encounter's clock.
CREATE TABLE unit_stays AS
SELECT
    own.patientunitstayid AS encounter_id,
    other.patientunitstayid,
    if(encounter_id = other.patientunitstayid, 0, own.hospitaladmitoffset - other.hospitaladmitoffset) AS clock_shift,
    other.unitdischargeoffset,
    other.unitstaytype
FROM patient AS own JOIN patient AS other USING (patienthealthsystemstayid)
WHERE clock_shift IS NOT NULL;

-- Most second unit stays are moves to a step-down unit, which is no ICU.
CREATE VIEW icu_rows AS
SELECT encounter_id, at_minute(clock_shift) AS entered_at, at_minute(clock_shift + unitdischargeoffset) AS left_at
FROM unit_stays
WHERE unitstaytype IS DISTINCT FROM 'stepdown/other' OR encounter_id = patientunitstayid;
