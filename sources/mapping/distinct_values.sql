-- The readers take the text NA for a blank, and it is also a name of sodium. So a test with no name goes by that one.
CREATE TABLE distinct_tests AS
SELECT coalesce(name, 'NA') AS name, coalesce(unit, '') AS unit, count(*) AS rows FROM given_measurements GROUP BY ALL;

-- Grain: one row per kind and value in the data, with its description and the meaning that it has if none is given.
CREATE TABLE distinct_values AS
WITH spelled AS (
    SELECT unnest(['procedures', 'sex', 'emergency', 'asa', 'yes_no', 'yes_no']) AS kind,
        unnest([coalesce(operation, ''), sex, emergency, asa, died, icu]) AS name
    FROM given_operations
    UNION ALL SELECT 'yes_no', value FROM given_findings SEMI JOIN asked_conditions USING (name)
    UNION ALL SELECT 'emergency', emergency FROM given_stays
    UNION ALL SELECT unnest(['systems', 'yes_no']), unnest([coalesce(system, ''), is_primary]) FROM given_diagnoses
    UNION ALL SELECT 'drugs', coalesce(name, '') FROM given_medications
), counted AS (
    SELECT kind, name, count(*) AS rows FROM spelled WHERE name IS NOT NULL GROUP BY ALL
    UNION ALL
    SELECT 'tests', name, sum(rows)::BIGINT FROM distinct_tests GROUP BY ALL
), described AS (
    SELECT *, coalesce(description, name) AS title FROM counted LEFT JOIN given_meanings USING (name)
), grouped AS (
    SELECT name, coalesce(
        procedure_group,
        CASE WHEN regexp_full_match(name, '[01X][0-9A-HJ-NP-Z]{5}[A-HJ-NP-Z]') THEN group_of_icd10(name) END,
        (SELECT arg_min(grouped, place) FROM usual_names WHERE regexp_matches(title, pattern, 'i')),
        group_of_name(title)
    ) AS usual
    FROM described
    WHERE kind = 'procedures'
)
SELECT kind, name, description, CASE kind WHEN 'tests' THEN concept WHEN 'procedures' THEN usual END AS usual, rows
FROM described LEFT JOIN grouped USING (name);
