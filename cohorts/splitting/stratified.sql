-- Units (patients, or cases under a paper that split so) are sorted by stratum and then shuffled by a seeded hash.
-- Dealing them out in that order gives every split and fold its share of each stratum, to within a unit or two.
-- Draw -1 is the holdout split's, and the others are the repeats of cross-validation.
CREATE TABLE places AS
WITH dealt_units AS (
    SELECT draw, sample_ids, row_number() OVER (
        PARTITION BY draw ORDER BY stratum, md5(concat_ws('/', getvariable('seed'), draw, unit))
    ) - 1 AS place
    FROM units, range(-1, getvariable('repeats')) AS _(draw)
)
SELECT unnest(sample_ids) AS sample_id, draw, place FROM dealt_units;

-- Grain: one row per sample. Of every 20 units 14 train, 3 validate and 3 test, and the first four reach all three.
CREATE TABLE splits AS
SELECT sample_id, CASE getvariable('method')
    WHEN 'none' THEN 'all'
    WHEN 'external' THEN 'test'
    WHEN 'temporal' THEN period_split
    ELSE CASE
        WHEN place % 20 IN (1, 8, 14) THEN 'test'
        WHEN place % 20 IN (3, 10, 17) THEN 'validation'
        ELSE 'train'
    END
END AS split
FROM places JOIN eligible USING (sample_id)
WHERE draw = -1;

-- Grain: one row per sample, repeat and fold. Each fold validates on the next one's test set (8:1:1 with ten).
CREATE OR REPLACE TABLE main.folds AS
SELECT
    sample_id, draw::INTEGER AS repeat, fold::INTEGER AS fold,
    CASE place % getvariable('folds')
        WHEN fold THEN 'test'
        WHEN (fold + 1) % getvariable('folds') THEN 'validation'
        ELSE 'train'
    END AS role
FROM places, range(getvariable('folds')) AS _(fold)
WHERE draw >= 0;
