-- Grain: one row per label that is settled for some samples although the release knows it for them, with their
-- number, and whether hiding the future changed the label for nobody.
-- The SQL's own label is settled if it comes out as 1, or as its real number of days, in both made-up futures. One that
-- does so for every sample and is not always right asks whether something will fail to happen, and says nothing.
WITH given AS (
    SELECT
        sample_id, future, unnest(getvariable('own_labels')) AS label, unnest(labels) AS real,
        unnest(again.labels) AS value
    FROM compared
    WHERE is_sample AND is_found AND future <> 'real'
), agreed AS (
    SELECT
        sample_id, label, any_value(real) AS real,
        if(count(value) = count(*) AND min(value) = max(value), min(value), NULL) AS value
    FROM given
    GROUP BY sample_id, label
), settled AS (
    SELECT sample_id, label, bool_and(value IS NOT DISTINCT FROM real) OVER by_label AS is_whole
    FROM agreed
    WINDOW by_label AS (PARTITION BY label)
    QUALIFY value > 0 AND (value = real OR list_contains(getvariable('binary_labels'), label))
        AND NOT (min(value) OVER by_label = max(value) OVER by_label AND bool_or(value <> real) OVER by_label)
    UNION
    SELECT sample_id, label, false FROM rebuild.hidden.events_found
), known AS (
    SELECT sample_id, substr(name, length('label_') + 1) AS label
    FROM (SELECT sample_id, COLUMNS('^label_')::DOUBLE FROM samples) UNPIVOT (value FOR name IN (COLUMNS('^label_')))
)
SELECT label, count(*), bool_and(is_whole) FROM settled SEMI JOIN known USING (sample_id, label) GROUP BY label ORDER BY label;
