-- Respiratory failure is invasive ventilation other than an operation's own.
-- An operation's own is the first to start between its date and noon of the next day, as surgery can run late.
-- Ventilation that resumes within an hour is one episode, split by charting or by a move between units.
CREATE TABLE intubations AS
WITH starts AS (
    SELECT sample_id, starttime AS time
    FROM bedside
    WHERE meaning = 'ventilation'
    QUALIFY coalesce(starttime > INTERVAL 1 HOUR + max(endtime) OVER (
        PARTITION BY sample_id ORDER BY starttime, endtime ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), true)
), for_operations AS (
    SELECT sample_id, min(time) AS time
    FROM starts JOIN followed USING (sample_id) JOIN operations USING (subject_id)
    WHERE time >= operations.operated_at AND time < operations.operated_at + INTERVAL 36 HOURS
    GROUP BY sample_id, operations.operated_at
)
FROM starts ANTI JOIN for_operations USING (sample_id, time);

INSERT INTO signs
SELECT sample_id, 'respiratory_failure', time, 'intubation', NULL
FROM intubations JOIN followed USING (sample_id)
WHERE time >= operated_at
UNION ALL
-- Ventilated as the operation's day began.
SELECT sample_id, 'respiratory_failure', operated_at, 'ventilation', NULL
FROM bedside JOIN followed USING (sample_id)
WHERE meaning = 'ventilation' AND starttime < operated_at AND endtime >= operated_at;
