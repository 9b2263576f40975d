-- Grain: two events per admission, its start and its end.
-- Available: each as it happens. An admission recorded as ending before it starts ends when it starts.
CREATE OR REPLACE VIEW discharges AS
SELECT subject_id, hadm_id, admittime, if(dischtime < admittime, admittime, dischtime) AS discharged_at
FROM admissions
WHERE subject_id IN (FROM timelines);

CREATE OR REPLACE VIEW admissions_events AS
SELECT
    subject_id AS timeline_id, hadm_id AS encounter_id, admittime AS time, admittime AS available_at,
    'encounter/admission/' || coalesce(snake_case(admission_type), 'unknown') AS code
FROM admissions
WHERE subject_id IN (FROM timelines)
UNION ALL
SELECT subject_id, hadm_id, discharged_at, discharged_at, 'encounter/discharge'
FROM discharges
WHERE discharged_at IS NOT NULL;
