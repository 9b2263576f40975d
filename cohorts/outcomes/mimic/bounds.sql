-- Grain: one row per sample. An operation has only a date, so the gap is its whole day. Nobody is operated on before
-- they are admitted. A stay is in calendar days.
CREATE VIEW bounded AS
SELECT
    *,
    greatest(operated_at, admitted_at) AS preoperative_until,
    date_trunc('day', operated_at) AS gap_from,
    day_end(operated_at) AS gap_until,
    discharged_at AS in_hospital_until,
    discharged_at AS stay_until,
    CASE WHEN died_at::TIME = TIME '23:59:59' THEN
        greatest(date_trunc('day', died_at), if(discharged_at < died_at, discharged_at, NULL))
    END AS died_from,
    date_diff('day', greatest(operated_at, prediction_time), discharged_at) AS days_to_discharge
FROM eligible;
