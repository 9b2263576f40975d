-- Grain: one row per clone and category of event in which the rebuild differs from the real build.
-- Each side is reduced to a sum of row hashes, so no join ever holds the events themselves. Whole samples are compared
-- first, as a clean build has no need of the categories.
CREATE OR REPLACE TEMP MACRO digest_of(time, available_at, code, value) AS
    sum(hash(time, available_at, code, value)::HUGEINT);

CREATE OR REPLACE TEMP MACRO sample_digests(events) AS TABLE
SELECT sample_id, digest_of(time, available_at, code, value) AS digest FROM query_table(events) GROUP BY sample_id;

CREATE TABLE rebuild.hidden.changed_clones AS
SELECT clone_id, clones.sample_id
FROM rebuild.hidden.clones
LEFT JOIN sample_digests(visible_events) AS expected ON expected.sample_id = clones.sample_id
LEFT JOIN sample_digests('rebuild.main.visible_events') AS rebuilt ON rebuilt.sample_id = clone_id
WHERE NOT is_decoy AND expected.digest IS DISTINCT FROM rebuilt.digest;

INSERT INTO rebuild.hidden.changes
WITH sides AS (
    SELECT clone_id, 1 AS side, time, available_at, code, value
    FROM visible_events JOIN rebuild.hidden.changed_clones USING (sample_id)
    UNION ALL
    SELECT clone_id, -1, time, available_at, code, value
    FROM rebuild.main.visible_events AS rebuilt JOIN rebuild.hidden.changed_clones ON rebuilt.sample_id = clone_id
), digests AS (
    SELECT
        clone_id, split_part(code, '/', 1) AS category, side * digest_of(time, available_at, code, value) AS digest
    FROM sides
    GROUP BY clone_id, category, side
)
SELECT clone_id, category || ' events' FROM digests GROUP BY clone_id, category HAVING sum(digest) <> 0;
