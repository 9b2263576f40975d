-- Grain: one row per track of these cases that gives no event. Its rows are minutes.
SELECT 'track_minutes' AS raw_table, track AS name, count(*) AS row_count, min(caseid) <> max(caseid) AS is_shared
FROM track_minutes ANTI JOIN concept_items ON item = track
WHERE caseid IN (FROM timelines)
GROUP BY ALL
