-- Grain: one event per order, with its dose, one per class of its drug, and one per start or stop of a class in an
-- admission. An order that was discontinued or replaced by its start never ran, which is known before it would show.
-- Available: at the later of starttime and the time of its order in poe, as a fifth are ordered after their start.
-- A stop is an order to discontinue. stoptime is never read: it is a final value, and rounded down to the hour.
CREATE OR REPLACE TABLE prescribed AS
WITH orders AS MATERIALIZED (
    SELECT
        subject_id, hadm_id, poe_id, starttime, drug, coalesce(route, '') AS route,
        number_between('', dose_val_rx, '$') AS amount, lower(dose_unit_rx) AS written
    FROM prescriptions
    WHERE subject_id IN (FROM timelines) AND drug_type IS DISTINCT FROM 'BASE'  -- a base is the bag of fluid
), names AS (
    SELECT DISTINCT drug, route FROM orders
), withdrawals AS (
    SELECT subject_id, discontinue_of_poe_id AS poe_id, min(ordertime) AS withdrawn_at
    FROM poe
    WHERE subject_id IN (FROM timelines) AND discontinue_of_poe_id IS NOT NULL
    GROUP BY ALL
)
SELECT
    subject_id AS timeline_id, orders.hadm_id AS encounter_id, poe_id, coalesce(starttime, ordertime) AS time,
    known_at(time, ordertime, order_delay()) AS available_at,
    dose(is_drug, amount, dose_unit) AS value, dosed_code(drugs.code, value, dose_unit) AS code,
    class, transaction_type,
    CASE WHEN withdrawn_at <= starttime THEN 'withdrawn before its start' END AS fault
FROM orders
LEFT JOIN (FROM poe WHERE subject_id IN (FROM timelines)) USING (subject_id, poe_id)
LEFT JOIN withdrawals USING (subject_id, poe_id)
LEFT JOIN drug_and_class_codes(names, 'mimic') AS drugs USING (drug, route)
LEFT JOIN dose_units AS dose_unit USING (written);

CREATE OR REPLACE VIEW prescriptions_events AS
WITH steps AS (
    SELECT timeline_id, encounter_id, class, available_at, 1 AS step
    FROM prescribed
    WHERE transaction_type IS DISTINCT FROM 'Change'
    UNION ALL
    SELECT timeline_id, encounter_id, class, greatest(available_at, ordertime), -1
    FROM prescribed JOIN poe ON subject_id = timeline_id AND discontinue_of_poe_id = prescribed.poe_id
    WHERE poe.transaction_type = 'D/C' AND ordertime IS NOT NULL
)
SELECT timeline_id, encounter_id, time, available_at, code, value, fault FROM prescribed
UNION ALL BY NAME
FROM medication_actions(steps);
