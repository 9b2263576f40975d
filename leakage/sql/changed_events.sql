-- Grain: one row per clone and category of event in which the rebuild differs from the real build.
-- Each side is reduced to a sum of row hashes, so no join ever holds the events themselves.
CREATE OR REPLACE TEMP MACRO event_digests(events) AS TABLE
SELECT sample_id, split_part(code, '/', 1) AS category, sum(hash(time, available_at, code, value)::HUGEINT) AS digest
FROM query_table(events)
GROUP BY ALL;

INSERT INTO rebuild.hidden.changes
WITH chosen_events AS (
    FROM visible_events WHERE sample_id IN (FROM rebuild.hidden.chosen)
), expected AS (
    SELECT clone_id, category, digest FROM event_digests(chosen_events) JOIN rebuild.hidden.clones USING (sample_id)
), rebuilt AS (
    SELECT sample_id AS clone_id, category, digest FROM event_digests('rebuild.main.visible_events')
)
SELECT clone_id, category || ' events'
FROM expected FULL JOIN rebuilt USING (clone_id, category)
WHERE expected.digest IS DISTINCT FROM rebuilt.digest;
