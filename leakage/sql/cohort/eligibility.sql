-- Grain: one row per criterion, by its place from 1, and place 0 for being a row of the SQL at all: how many candidates
-- were tried, and for how many it came out otherwise in some future. A criterion is tried on those that reach it.
WITH tried AS (
    SELECT *, (encounter_id, prediction_time, sample_id) AS candidate FROM compared WHERE future <> 'real' AND turn = 0
), answers AS (
    SELECT candidate, 0 AS place, NOT is_found OR sample_id IN (SELECT sample_id FROM passed_over) AS differs FROM tried
    UNION ALL
    SELECT candidate, place, criteria[place] <> again.criteria[place]
    FROM (SELECT *, unnest(range(1, coalesce(removed_by, len(criteria)) + 1)) AS place FROM tried WHERE is_found)
)
SELECT place, count(DISTINCT candidate), count(DISTINCT candidate) FILTER (differs) FROM answers GROUP BY place;
