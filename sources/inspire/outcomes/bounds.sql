-- Grain: one row per sample. The gap is the operation itself.
-- Discharge has only a date, so after surgery nobody is known to be in hospital on that day. A stay is in calendar days.
CREATE VIEW bounded AS
SELECT
    *,
    coalesce(surgery_ended_at, TIMESTAMP 'infinity') AS preoperative_until,
    operated_at AS gap_from,
    surgery_ended_at AS gap_until,
    greatest(date_trunc('day', discharged_at), preoperative_until + INTERVAL 1 SECOND) AS in_hospital_until,
    discharged_at AS stay_until,
    earliest_death AS died_from,
    date_diff('day', greatest(operated_at, prediction_time), discharged_at) AS days_to_discharge
FROM eligible;
