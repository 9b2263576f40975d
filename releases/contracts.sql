-- Grain: one row per column that a release has or must have, with the type found and the type promised.
CREATE OR REPLACE VIEW contract_columns AS
WITH fixed(relation, name, promised) AS (
    VALUES
        ('samples', 'sample_id', 'BIGINT'), ('samples', 'subject_id', 'BIGINT'), ('samples', 'encounter_id', 'BIGINT'),
        ('samples', 'prediction_time', 'TIMESTAMP'), ('samples', 'split', 'VARCHAR'),
        ('outcomes', 'sample_id', 'BIGINT'), ('outcomes', 'label', 'VARCHAR'), ('outcomes', 'onset', 'TIMESTAMP'),
        ('outcomes', 'evidence', 'VARCHAR'), ('outcomes', 'follow_up_end', 'TIMESTAMP'),
        ('outcomes', 'value', 'DOUBLE'), ('outcomes', 'in_hospital', 'TINYINT'),
        ('visible_events', 'sample_id', 'BIGINT'), ('visible_events', 'time', 'TIMESTAMP'),
        ('visible_events', 'available_at', 'TIMESTAMP'), ('visible_events', 'code', 'VARCHAR'),
        ('visible_events', 'value', 'DOUBLE'),
        ('features', 'sample_id', 'BIGINT'),
        ('folds', 'sample_id', 'BIGINT'), ('folds', 'repeat', 'INTEGER'), ('folds', 'fold', 'INTEGER'),
        ('folds', 'role', 'VARCHAR')
), present AS (
    SELECT table_name AS relation, column_name AS name, data_type AS found
    FROM duckdb_columns() WHERE table_name IN (SELECT relation FROM fixed)
)
SELECT
    relation || '.' || name AS name,
    coalesce(found, 'missing') AS found,
    CASE
        WHEN promised IS NOT NULL THEN promised
        WHEN relation = 'features' THEN if(found = 'VARCHAR', 'VARCHAR', 'DOUBLE')
        WHEN relation = 'samples' AND starts_with(name, 'group_') THEN 'VARCHAR'
        WHEN relation = 'samples' AND list_contains(getvariable('day_labels'), name) THEN 'DOUBLE'
        WHEN relation = 'samples' AND starts_with(name, 'label_') THEN 'TINYINT'
        ELSE 'no such column'
    END AS promised
FROM fixed FULL JOIN present USING (relation, name)
ORDER BY name;

-- Grain: one row per sample_id found in any table, with its number of rows in the two that must have exactly one.
CREATE OR REPLACE VIEW contract_samples AS
WITH mentions AS (
    SELECT sample_id, 1 AS samples, 0 AS features FROM samples WHERE subject_id + encounter_id IS NOT NULL
    UNION ALL SELECT sample_id, 0, 1 FROM features
    UNION ALL SELECT DISTINCT sample_id, 0, 0 FROM visible_events
    UNION ALL SELECT DISTINCT sample_id, 0, 0 FROM outcomes
    UNION ALL SELECT DISTINCT sample_id, 0, 0 FROM folds
)
SELECT sample_id, sum(samples)::INTEGER AS rows_in_samples, sum(features)::INTEGER AS rows_in_features
FROM mentions GROUP BY sample_id;

-- Grain: one row per label, event code and numeric feature that has values: their extremes, and the bounds allowed.
-- Where no bound is stated, a value must still be finite. NaN sorts above infinity, so least() turns it into that.
CREATE OR REPLACE VIEW contract_ranges AS
WITH extremes AS (
    SELECT code AS name, min(value) AS least, max(value) AS greatest FROM visible_events GROUP BY code
    UNION ALL
    FROM column_extremes
)
SELECT name, least, least(greatest, 'inf') AS greatest, coalesce(low, -1e300) AS low, coalesce(high, 1e300) AS high
FROM extremes LEFT JOIN bounds USING (name)
WHERE least IS NOT NULL
ORDER BY name;
