-- Grain: one event per order and class of its drug, and one per start or stop of a class. A cancelled order never ran.
-- Available: at the later of its start and its entry, as over half are entered after their start. A stop is known
-- once it has passed.
CREATE OR REPLACE TABLE prescribed AS
WITH orders AS MATERIALIZED (
    SELECT
        patientunitstayid, drugstartoffset, drugorderoffset, drugstopoffset, drugordercancelled,
        coalesce(drugname, 'hicl' || drughiclseqno) AS drug, coalesce(routeadmin, '') AS route
    FROM medication
    WHERE patientunitstayid IN (FROM timelines)
), names AS (
    SELECT DISTINCT drug, route FROM orders
)
SELECT
    patientunitstayid AS timeline_id, patientunitstayid AS encounter_id, at_minute(drugstartoffset) AS time,
    known_at(time, at_minute(drugorderoffset), order_delay()) AS available_at,
    at_minute(drugstopoffset) AS stopped_at, code, class,
    CASE WHEN drugordercancelled = 'Yes' THEN 'cancelled order' END AS fault
FROM orders LEFT JOIN drug_codes(names, 'eicu') USING (drug, route);

CREATE OR REPLACE VIEW medication_events AS
WITH steps AS (
    SELECT timeline_id, encounter_id, class, available_at, 1 AS step FROM prescribed WHERE fault IS NULL
    UNION ALL
    SELECT timeline_id, encounter_id, class, greatest(available_at, stopped_at), -1
    FROM prescribed
    WHERE fault IS NULL AND stopped_at > time
)
SELECT timeline_id, encounter_id, time, available_at, code, fault FROM prescribed
UNION ALL BY NAME
FROM medication_actions(steps);
