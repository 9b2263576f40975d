-- Grain: one row per characteristic and column of a Table 1, over `described(sample_id, heading)`.
-- A label's share is of the samples for which it is known.
WITH members AS (
    FROM described
    JOIN main.samples USING (sample_id)
    JOIN (SELECT sample_id, age, emergency FROM eligible) USING (sample_id)
), sizes AS (
    SELECT heading, count(*) AS size FROM members GROUP BY heading
), levels AS (
    SELECT heading, replace(name[7:], '_', ' ') AS name, level, count(*) AS n
    FROM (SELECT heading, COLUMNS('^group_') FROM members) UNPIVOT (level FOR name IN (COLUMNS('^group_')))
    WHERE name NOT IN ('group_hospital', 'group_period')
    GROUP BY ALL
), labels AS (
    SELECT heading, label, count(*) FILTER (happened = 1) AS n, count(happened) AS known,
        spread(value, 0.25, 0.75) AS quartiles
    FROM described JOIN labelled USING (sample_id)
    GROUP BY ALL
)
SELECT 1, 'Samples', heading, format('{:,}', size) FROM sizes
UNION ALL
SELECT 2, 'Patients', heading, format('{:,}', count(DISTINCT subject_id)) FROM members GROUP BY heading
UNION ALL
SELECT 3, 'Age, median (quartiles)', heading, spread(age, 0.25, 0.75) FROM members GROUP BY heading
UNION ALL
SELECT 4, 'Emergency', heading, share(count(*) FILTER (emergency), count(emergency)) FROM members GROUP BY heading
UNION ALL
SELECT 5, if(name = 'asa', 'ASA', upper(name[1]) || name[2:]) || ': ' || level, heading, share(coalesce(n, 0), size)
FROM (SELECT DISTINCT name, level FROM levels) CROSS JOIN sizes LEFT JOIN levels USING (heading, name, level)
UNION ALL
SELECT 6, label, heading, share(n, known) || ' of ' || format('{:,}', known)
FROM labels WHERE list_contains(getvariable('binary_labels'), label)
UNION ALL
SELECT 7, label || ', median days (quartiles)', heading, quartiles
FROM labels WHERE NOT list_contains(getvariable('binary_labels'), label)
ORDER BY ALL
