-- Grain: one row per candidate row and made-up future in which the cohort's SQL is run again, as of `as_of`.
--   soon     whatever is under way ends at once, and nothing else happens
--   late     it all ends months later, with a death, and every late value is another
--   earlier  as `soon`, but from before the prediction time, to see if the SQL would have chosen another by then
--   real     nothing is hidden, which shows whether the SQL gives the same under new ids
-- Every sample is tried, and up to 1,000 of the rows that each criterion removed, to see if it was known to.
CREATE TABLE rebuild.hidden.trials AS
WITH candidates AS (
    SELECT *, list_position(criteria, false) AS removed_by, coalesce(operated_at, first_operated_at) AS own_operation
    FROM considered
), tried AS (
    SELECT *, true AS is_sample FROM candidates WHERE removed_by IS NULL AND sample_id IN (SELECT sample_id FROM samples)
    UNION ALL
    SELECT *, false FROM candidates
    WHERE removed_by IS NOT NULL AND turn = 0
    QUALIFY row_number() OVER (PARTITION BY removed_by ORDER BY md5(encounter_id || prediction_time), criteria) <= 1000
), futures AS (
    SELECT *, 'soon' AS future, prediction_time AS as_of FROM tried
    UNION ALL
    SELECT *, 'late', prediction_time FROM tried WHERE turn = 0 OR labels <> []
    UNION ALL
    SELECT *, 'real', TIMESTAMP '9000-01-01' FROM tried WHERE turn = 0
    UNION ALL
    SELECT *, 'earlier', unnest(list_distinct([
        given_time, least(admitted_at, given_time),
        given_time - to_microseconds(greatest(epoch_us(given_time) - epoch_us(admitted_at), 0) // 2)
    ])) - INTERVAL 1 MICROSECOND
    FROM tried
    WHERE is_sample AND turn = 0
)
SELECT
    *,
    row_number() OVER (in_order) AS trial_id,
    row_number() OVER (PARTITION BY subject_id ORDER BY encounter_id, prediction_time, future, as_of) AS copy
FROM futures
WINDOW in_order AS (ORDER BY encounter_id, prediction_time, future, as_of, sample_id);

-- Grain: one row per trial and row that the SQL gave in it, under its real encounter_id.
CREATE TABLE rebuild.hidden.replayed AS
SELECT 0::BIGINT AS trial_id, encounter_id, prediction_time, operated_at, procedure_group, criteria, labels
FROM considered
WHERE false;
