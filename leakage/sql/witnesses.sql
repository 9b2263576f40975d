-- Grain: one row for each of a few samples that between them show as many of the changed columns as possible.
WITH sized AS (
    SELECT sample_id, count(*) AS changed_columns FROM changed GROUP BY sample_id
), best_per_column AS (
    SELECT unnest(best) AS sample_id, generate_subscripts(best, 1) AS place
    FROM (SELECT arg_max(sample_id, (changed_columns, sample_id), 4) AS best FROM changed JOIN sized USING (sample_id) GROUP BY name)
)
SELECT sample_id FROM best_per_column GROUP BY sample_id ORDER BY min(place), count(*) DESC, sample_id LIMIT 12
