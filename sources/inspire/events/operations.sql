-- Grain: per operation its height, weight and ASA class, and per admission its start and end. The table stamps nothing.
-- Available: a minute before the operation starts, and not from its date, or the first operation of a day would see
-- the second. A discharge counts once its day has ended. The kind of anaesthesia and bypass are never read.
CREATE OR REPLACE VIEW operations_events AS
WITH assessed AS (
    SELECT *, started_at - INTERVAL 1 MINUTE AS assessed_at FROM surgical_stays
), numbers AS (
    -- Operations that share a start are assessed once.
    UNPIVOT (SELECT subject_id, assessed_at, height, weight, asa::DOUBLE AS asa FROM assessed)
    ON height, weight, asa INTO NAME item VALUE number
), admissions AS (
    -- Its first operation dates an admission, so that a later row cannot change it.
    SELECT
        subject_id, arg_min(stay_from, (assessed_at, stay_from)) AS admitted_on, min(assessed_at) AS assessed_at,
        min(stay_until) AS ended_at
    FROM assessed
    GROUP BY subject_id, hadm_id
)
SELECT DISTINCT
    subject_id AS timeline_id, NULL::BIGINT AS encounter_id, assessed_at AS time, assessed_at AS available_at, code,
    number AS value, measurement_fault(number, NULL, concept) AS fault
FROM numbers JOIN concept_items AS concept USING (item)
UNION ALL BY NAME
SELECT
    subject_id AS timeline_id, least(admitted_on, assessed_at) AS time, assessed_at AS available_at,
    'encounter/admission/unknown' AS code
FROM admissions
UNION ALL BY NAME
SELECT subject_id AS timeline_id, ended_at - INTERVAL 1 SECOND AS time, ended_at AS available_at, 'encounter/discharge' AS code
FROM admissions
UNION ALL BY NAME
SELECT subject_id AS timeline_id, 'no start of anaesthesia or surgery' AS fault
FROM operations
WHERE subject_id IN (FROM timelines) AND least(anstart_time, opstart_time) IS NULL;
