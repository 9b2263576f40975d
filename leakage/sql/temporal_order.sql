-- Grain: one row per kind of fault.
-- Every period of a split begins after every period of the splits before it. Shifted dates cannot order two
-- patients, so the period is the first real year named in group_period.
WITH dated_samples AS (
    SELECT
        list_position(['train', 'validation', 'test'], split::VARCHAR) AS split_order,
        try_cast(regexp_extract(group_period::VARCHAR, '[0-9]{4}') AS INTEGER) AS year
    FROM samples
), last_years AS (
    SELECT split_order, max(year) AS last_year FROM dated_samples GROUP BY split_order
)
SELECT 'held-out samples no later than a sample of an earlier split', count(*)
FROM dated_samples AS sample
SEMI JOIN last_years AS earlier ON earlier.split_order < sample.split_order AND earlier.last_year >= sample.year
UNION ALL SELECT 'samples without a period', count(*) FROM dated_samples WHERE year IS NULL;
