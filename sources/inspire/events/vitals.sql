-- Grain: one event per patient, time and monitored value in the operating room. Overlapping operations repeat them.
-- Doses, fluids and losses are left out, as their units are not established, nor whether they are running totals.
-- Available: once its five minutes have ended, and not before its operation's row is.
CREATE OR REPLACE VIEW vitals_events AS
WITH readings AS (
    SELECT
        vitals.subject_id, chart_time, item_name, vitals.value AS number, min(started_at) AS started_at
    FROM vitals LEFT JOIN surgical_stays AS stay
        ON vitals.op_id = stay.op_id AND chart_time BETWEEN orin_time AND coalesce(orout_time, chart_time)
    WHERE vitals.subject_id IN (FROM timelines) AND 'room/' || item_name IN (SELECT item FROM concept_items)
    GROUP BY ALL
)
SELECT
    subject_id AS timeline_id, at_minute(chart_time) AS time,
    greatest(known_at(time, NULL, INTERVAL 5 MINUTES), started_at - INTERVAL 1 MINUTE) AS available_at,
    code, converted(number, concept) AS value,
    if(started_at IS NULL, 'outside its operation', measurement_fault(number, unit, concept)) AS fault
FROM readings
LEFT JOIN stated_units('vitals') USING (item_name)
JOIN concept_items AS concept ON item = 'room/' || item_name
UNION ALL BY NAME
SELECT subject_id AS timeline_id, 'outside the dictionary' AS fault
FROM vitals ANTI JOIN concept_items ON item = 'room/' || item_name
WHERE subject_id IN (FROM timelines);
