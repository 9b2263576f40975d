-- Grain: one event per order, with its dose, one per class of its drug, and one per start or stop of a class.
-- A cancelled order never ran, nor did one stopped over an hour before its start. Within that hour it is mostly a
-- single dose that was given early. An order or stop offset of 0 stands for a blank (eicu-code, pivoted-med.sql).
-- Available: at the later of its start and its entry, as over half are entered after their start. A stop is known
-- once it has passed.
CREATE OR REPLACE TABLE prescribed AS
WITH orders AS MATERIALIZED (
    SELECT
        patientunitstayid, drugstartoffset, drugordercancelled,
        nullif(drugorderoffset, 0) AS drugorderoffset, nullif(drugstopoffset, 0) AS drugstopoffset,
        coalesce(drugname, 'hicl' || drughiclseqno) AS drug, concat(routeadmin, ' hicl', drughiclseqno) AS route,
        number_between('', dosage, ' ') AS amount, lower(regexp_extract(dosage, ' +(.*)', 1)) AS written
    FROM medication
    WHERE patientunitstayid IN (FROM timelines)
), names AS (
    SELECT DISTINCT drug, route FROM orders
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(drugstartoffset) AS time,
    known_at(time, at_minute(drugorderoffset), order_delay()) AS available_at,
    at_minute(drugstopoffset) AS stopped_at, class,
    dose(is_drug, amount, dose_unit) AS value, dosed_code(drugs.code, value, dose_unit) AS code,
    CASE WHEN drugordercancelled = 'Yes' THEN 'cancelled order'
         WHEN drugstopoffset < drugstartoffset - 60 THEN 'withdrawn before its start' END AS fault
FROM orders
LEFT JOIN drug_and_class_codes(names, 'eicu') AS drugs USING (drug, route)
LEFT JOIN dose_units AS dose_unit USING (written);

CREATE OR REPLACE VIEW medication_events AS
WITH steps AS (
    SELECT timeline_id, encounter_id, class, available_at, 1 AS step FROM prescribed WHERE fault IS NULL
    UNION ALL
    SELECT timeline_id, encounter_id, class, greatest(available_at, stopped_at), -1
    FROM prescribed
    WHERE fault IS NULL AND stopped_at > time
)
SELECT timeline_id, encounter_id, time, available_at, code, value, fault FROM prescribed
UNION ALL BY NAME
FROM medication_actions(steps);
