-- Grain: one row per raw table and problem, and per concept where the problem is its unit or range. Then one row for
-- each of a table's commonest names that the dictionary lacks. A name that is rare or is one patient's is not shown.
-- `unread` has the names that give no events at all, and `titles` what the dump's own dictionaries call a code.
WITH counts AS MATERIALIZED (
    SELECT
        raw_table, code, fault, remark, count(*) AS row_count, min(timeline_id) <> max(timeline_id) AS is_shared,
        fault IS NULL AND regexp_matches(code, '^(lab|medication)/.*/') AS is_outside
    FROM candidate_events
    GROUP BY raw_table, code, fault, remark
), problems AS (
    SELECT
        raw_table, coalesce(fault, remark, CASE WHEN is_outside THEN 'outside the dictionary' END) AS problem,
        CASE WHEN regexp_matches(problem, '^(implausible|unknown unit|in another unit)') THEN code END AS code,
        fault IS NULL AS kept, row_count
    FROM counts
    WHERE NOT coalesce(starts_with(counts.code, 'drug/'), false)  -- its row is counted with its class
), used AS (
    FROM counts WHERE is_outside
), names AS (
    SELECT raw_table, code || coalesce(' (' || title || ')', '') AS name, true AS kept, row_count, is_shared
    FROM used LEFT JOIN ({titles}) USING (code)
    UNION ALL
    SELECT raw_table, name, false, row_count, is_shared FROM ({unread})
)
SELECT raw_table AS "table", problem, code, kept, sum(row_count)::BIGINT AS "rows"
FROM problems
WHERE problem IS NOT NULL
GROUP BY ALL
UNION ALL
SELECT raw_table, 'passed over', name, kept, sum(row_count)::BIGINT AS total
FROM names
WHERE name IS NOT NULL
GROUP BY raw_table, name, kept
HAVING total >= 10 AND bool_or(is_shared)
QUALIFY row_number() OVER (PARTITION BY raw_table ORDER BY total DESC, name) <= 15
ORDER BY ALL
