-- Grain: one event per recorded minute and statistic of a track in the dictionary.
-- Available: once the minute has ended.
CREATE OR REPLACE VIEW track_minutes_events AS
WITH statistics AS (
    SELECT
        caseid, minute_end, code, concept,
        CASE split_part(item, ' ', 2) WHEN 'std' THEN std WHEN 'min' THEN min WHEN 'max' THEN max ELSE mean END
            AS number
    FROM track_minutes JOIN concept_items AS concept ON track = split_part(item, ' ', 1)
    WHERE caseid IN (FROM timelines)
)
SELECT
    caseid AS timeline_id, caseid AS encounter_id, at_second(minute_end) AS time, time AS available_at,
    code, converted(number, concept) AS value,
    measurement_fault(number, NULL, concept) AS fault
FROM statistics;
