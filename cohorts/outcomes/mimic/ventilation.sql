-- Grain: one row per course and episode of invasive ventilation.
-- It shows as a procedure, an intubation, a tube, or a setting that a mask does not use: PEEP and pressure support
-- alone are as often non-invasive. Evidence within 14 hours of the last is the same episode, as in mimic-code, unless
-- the patient was extubated and stayed off for an hour. A tube alone neither shows such a return nor lengthens the
-- episode, since its entry is often carried forward. A procedure that was left open ends at an extubation within it,
-- if nothing else shows ventilation after that.
CREATE TABLE ventilation AS
WITH charted AS (
    SELECT
        course_id, starttime, endtime, meaning,
        CASE
            WHEN meaning IN ('ventilation', 'intubation') THEN 'ventilated'
            WHEN meaning = 'tube' OR (meaning = 'oxygen_device' AND text = 'endotracheal tube') THEN 'tube'
            WHEN bool_or(regexp_matches(text, '^(niv|duopap|[bc]i?pap mask)')) OVER moment THEN NULL
            WHEN meaning = 'set_tidal_volume' AND try_cast(text AS DOUBLE) > 0 THEN 'ventilated'
            WHEN meaning = 'ventilator_mode' AND NOT regexp_full_match(text, 'standby|spont|n?cpap(/psv|-ps)?')
                THEN 'ventilated'
        END AS kind
    FROM bedside
    WINDOW moment AS (PARTITION BY course_id, starttime)
), closed AS (
    SELECT own.course_id, own.starttime, own.endtime, max(other.starttime) AS extubated_at
    FROM charted AS own JOIN charted AS other
        ON other.course_id = own.course_id AND other.starttime > own.starttime AND other.starttime < own.endtime
    WHERE own.meaning = 'ventilation' AND (other.kind IS NOT NULL OR other.meaning = 'extubation')
    GROUP BY ALL
    HAVING max(other.starttime) FILTER (other.meaning = 'extubation') = max(other.starttime)
), entries AS (
    SELECT course_id, starttime, coalesce(extubated_at, endtime) AS endtime, kind, meaning
    FROM charted LEFT JOIN closed USING (course_id, starttime, endtime)
), with_ends AS (
    FROM entries
    UNION ALL
    SELECT course_id, endtime, endtime, 'extubated', meaning FROM entries WHERE meaning IN ('ventilation', 'extubation')
), marked AS (
    SELECT
        *,
        max(endtime) FILTER (kind <> 'extubated') OVER earlier AS last_evidence,
        max(endtime) FILTER (kind = 'ventilated') OVER earlier AS last_ventilated,
        max(endtime) FILTER (kind = 'extubated') OVER earlier AS last_extubated,
        max(endtime) FILTER (meaning = 'extubation') OVER earlier AS tube_out_at
    FROM with_ends
    WHERE kind IS NOT NULL
    WINDOW earlier AS (
        PARTITION BY course_id ORDER BY starttime RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 1 SECOND PRECEDING
    )
), numbered AS (
    SELECT *, max(starttime) FILTER (
        last_evidence IS NULL OR starttime > last_evidence + INTERVAL 14 HOURS
        OR (
            kind = 'ventilated' AND starttime > greatest(last_ventilated, last_extubated) + INTERVAL 1 HOUR
            AND last_extubated >= last_ventilated - INTERVAL 1 HOUR
        )
    ) OVER (PARTITION BY course_id ORDER BY starttime) AS began_at
    FROM marked
    WHERE kind <> 'extubated'
)
SELECT course_id, began_at, max(endtime) AS ended_at
FROM numbered
WHERE (kind = 'tube' AND tube_out_at >= greatest(began_at, last_ventilated - INTERVAL 1 HOUR)) IS NOT TRUE
GROUP BY course_id, began_at;

-- Grain: one row per episode other than an operation's own, which is the first to start between the operation's date
-- and noon of the next day, as surgery can run late.
CREATE TABLE intubations AS
WITH for_operations AS (
    SELECT course_id, min(began_at) AS began_at
    FROM ventilation JOIN courses USING (course_id) JOIN operations USING (subject_id)
    WHERE began_at >= operations.operated_at AND began_at < operations.operated_at + INTERVAL 36 HOURS
    GROUP BY course_id, operations.operated_at
)
SELECT course_id, began_at AS time FROM ventilation ANTI JOIN for_operations USING (course_id, began_at);

-- Respiratory failure is an intubation, or ventilation that goes on for over 48 hours.
INSERT INTO findings (course_id, outcome, time, evidence)
WITH episodes AS (
    FROM ventilation JOIN courses USING (course_id)
)
SELECT course_id, 'respiratory_failure', time, 'intubation' FROM intubations
UNION ALL
SELECT
    course_id, unnest(['respiratory_failure', 'prolonged_ventilation']),
    greatest(began_at + INTERVAL 48 HOURS, watched_from) AS time, 'ventilation for over 48 hours'
FROM episodes
WHERE ended_at > time
UNION ALL
SELECT course_id, 'respiratory_failure', operated_at, 'ventilation as the day of the operation began'
FROM episodes
WHERE began_at < operated_at AND ended_at >= operated_at;
