-- Grain: one row per stay.
CREATE TABLE encounters AS
SELECT
    patient AS subject_id, stay AS encounter_id, patient AS timeline_id, age, clinic_group(operation) AS procedure_group,
    operated AS admitted_at, operated AS operated_at, home AS discharged_at, died = 1 AS died_in_hospital,
    if(died = 1, home, NULL) AS died_at
FROM stays;

CREATE TABLE icu_rows (encounter_id BIGINT, entered_at TIMESTAMP, left_at TIMESTAMP);
