-- Grain: one row per raw table and problem, and per concept where the problem is its unit or range.
WITH counts AS (
    SELECT raw_table, code, fault, remark, count(*) AS row_count FROM candidate_events GROUP BY ALL
)
SELECT
    raw_table AS "table",
    coalesce(fault, remark, CASE WHEN regexp_matches(code, '^(lab|medication)/.*/') THEN 'outside the dictionary' END)
        AS problem,
    CASE WHEN regexp_matches(fault, '^(implausible|unknown unit)') THEN counts.code END AS code,
    fault IS NULL AS kept,
    sum(row_count)::BIGINT AS "rows"
FROM counts
WHERE problem IS NOT NULL
GROUP BY ALL
ORDER BY ALL
