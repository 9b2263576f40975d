-- Grain: one row per sample. The gap is the operation, or without its end the rest of its day. Creatinines count for
-- 7 days after it, and a stay is in calendar days. Where deaths are not recorded, a stay ends at any discharge.
CREATE VIEW bounded AS
SELECT
    * REPLACE (coalesce(died_in_hospital, if(discharged_at IS NULL, NULL, false)) AS died_in_hospital),
    coalesce(surgery_ended_at, operated_at) AS preoperative_until,
    operated_at AS gap_from,
    coalesce(surgery_ended_at, day_end(operated_at)) AS gap_until,
    discharged_at AS in_hospital_until,
    gap_until + INTERVAL 7 DAYS AS stay_until,
    CASE WHEN died_at::TIME = TIME '23:59:59' THEN date_trunc('day', died_at) END AS died_from,
    date_diff('day', greatest(operated_at, prediction_time), discharged_at) AS days_to_discharge
FROM eligible;
