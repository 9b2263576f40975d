-- Grain: one row per sample. The gap is the operation itself, and creatinines count for 7 days after it.
-- Discharge has only a date, so after surgery nobody is known to be in hospital on that day. A stay is in calendar days.
CREATE VIEW bounded AS
WITH dated AS (
    SELECT *, discharged_at - INTERVAL '23:59:59' AS discharge_day FROM eligible
)
SELECT
    * EXCLUDE (discharge_day),
    greatest(operated_at, coalesce(surgery_ended_at, TIMESTAMP 'infinity')) AS preoperative_until,
    operated_at AS gap_from,
    surgery_ended_at AS gap_until,
    greatest(discharge_day, preoperative_until + INTERVAL 1 SECOND) AS in_hospital_until,
    surgery_ended_at + INTERVAL 7 DAYS AS stay_until,
    NULL::TIMESTAMP AS died_from,
    if(prediction_time > preoperative_until, ceil(epoch(discharge_day - prediction_time) / 86400), stay_days)
        AS days_to_discharge
FROM dated;
