CREATE VIEW bounded AS
SELECT
    *, operated_at AS preoperative_until, operated_at AS gap_from, operated_at AS gap_until,
    discharged_at AS in_hospital_until, discharged_at AS stay_until, NULL::TIMESTAMP AS died_from,
    date_diff('day', greatest(operated_at, prediction_time), discharged_at) AS days_to_discharge
FROM eligible;
