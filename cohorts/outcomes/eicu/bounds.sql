-- Grain: one row per sample. The operation has no time, so the gap takes in the day before ICU admission, and the
-- first 12 hours, whose entries describe the patient as they arrived. A stay is in exact days.
CREATE VIEW bounded AS
SELECT
    *,
    operated_at AS preoperative_until,
    operated_at - INTERVAL 24 HOURS AS gap_from,
    operated_at + INTERVAL 12 HOURS AS gap_until,
    discharged_at AS in_hospital_until,
    discharged_at AS stay_until,
    NULL::TIMESTAMP AS died_from,
    date_diff('minute', greatest(operated_at, prediction_time), discharged_at) / 1440 AS days_to_discharge
FROM eligible;
