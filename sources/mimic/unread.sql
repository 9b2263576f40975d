-- Grain: one row per ICU item of these patients that gives no event.
WITH counts AS (
    SELECT raw_table, itemid, count(*) AS row_count, min(subject_id) <> max(subject_id) AS is_shared
    FROM (
        SELECT 'chartevents' AS raw_table, subject_id, itemid FROM chartevents
        UNION ALL
        SELECT 'outputevents', subject_id, itemid FROM outputevents
    )
    WHERE subject_id IN (FROM timelines)
    GROUP BY ALL
)
SELECT raw_table, itemid || coalesce(' (' || label || ')', '') AS name, row_count, is_shared
FROM counts ANTI JOIN concept_items USING (itemid) LEFT JOIN d_items USING (itemid)
WHERE itemid <> 220048  -- the heart rhythm
