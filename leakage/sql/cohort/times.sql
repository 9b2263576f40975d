-- Grain: one row per kind of fault.
-- A row that is there in one future and not in the other was filtered on a later fact, which is a matter of
-- eligibility. One that is there in neither has a time that nothing vouches for, unless the cohort has an anchor, or
-- everyone is predicted equally long after their admission or operation. Nor can its own labels be tried.
WITH delays AS (
    SELECT unnest(['admission', 'operation']) AS after, given_time - unnest([admitted_at, own_operation]) AS delay
    FROM compared
    WHERE is_sample AND future = 'real' AND labels = []
), fixed_delays AS (
    SELECT after FROM delays
    GROUP BY after
    HAVING count(delay) = count(*) AND count(*) > 1 AND min(delay) = max(delay) AND min(delay) >= INTERVAL 0 DAYS
), tried AS (
    SELECT
        bool_or(is_moved) AS is_moved, bool_or(is_found) AS is_found,
        bool_or(again.operated_at <> operated_at OR again.procedure_group <> procedure_group) AS is_another_operation
    FROM compared
    WHERE is_sample AND future <> 'real'
    GROUP BY sample_id
)
SELECT 'samples whose prediction time moves when the future is hidden', count(*) FROM tried WHERE is_moved
UNION ALL SELECT 'samples whose prediction time cannot be told until later', count(*)
FROM tried WHERE NOT is_moved AND NOT is_found AND NOT getvariable('is_anchored') AND NOT EXISTS (FROM fixed_delays)
UNION ALL SELECT 'samples whose operation is another when the future is hidden', count(*)
FROM tried WHERE is_another_operation
UNION ALL SELECT 'samples whose prediction time would have been earlier but for what came next', count(DISTINCT sample_id)
FROM passed_over WHERE is_moved;
