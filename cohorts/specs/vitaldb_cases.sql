-- Grain: one row per case (DPWM 4.7).
-- Time: the end of surgery, or the earlier of anaesthesia and the recording's start. Anaesthesia is mostly first.
WITH recordings AS (
    SELECT caseid AS encounter_id, case_time(min(minute_end)) AS first_minute_end FROM track_minutes GROUP BY caseid
)
SELECT
    encounter_id,
    if(getvariable('anchor') = 'end_of_surgery', surgery_ended_at, operated_at) AS prediction_time,
    age >= 18 AS keep_adult,
    NOT deceased_donor AS keep_living,
    NOT emergency AS keep_elective,
    surgery_ended_at > operated_at AS keep_timed,
    first_minute_end < surgery_ended_at AS keep_recorded
FROM encounters
LEFT JOIN recordings USING (encounter_id)
