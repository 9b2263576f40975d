-- Grain: one row per sample, label, outcome of the label and finding, with whether it lies in the label's window.
-- A window takes in the whole of its last calendar day. Readmission's starts at discharge.
CREATE VIEW judged AS
WITH windows AS (
    SELECT
        sample_id, label, outcome, is_alone, died_at, if(outcome = 'aki', stay_until, discharged_at) AS stay_end,
        day_end(if(outcome = 'readmission', discharged_at, followed_from)) + to_days(days) AS window_end
    FROM followed, (SELECT *, count(*) OVER (PARTITION BY label) = 1 AS is_alone FROM label_outcomes)
)
SELECT
    *,
    if(window_end IS NULL, in_stay, coalesce(time < window_end, true)) AS in_window,
    finding = 'event' AND in_window AS is_event
FROM windows LEFT JOIN findings USING (sample_id, outcome);

-- Grain: one row per sample and label that is made of built-in outcomes.
-- An outcome is unknown if it was there already, 1 with an event in the window, 0 if it was observed, else unknown.
-- A label of several is 1 if any is, and 0 if all that can be assessed are 0.
CREATE TABLE labelled AS
WITH parts AS (
    SELECT
        sample_id, label,
        least(coalesce(window_end, stay_end), died_at) AS follow_up_end,
        min(evidence) FILTER (finding = 'present' OR (finding = 'unfed' AND is_alone)) AS ruled_out_by,
        CASE WHEN ruled_out_by IS NULL THEN max(finding = 'event') FILTER (in_window) END AS happened,
        CASE WHEN ruled_out_by IS NULL THEN max(finding = 'event') FILTER (in_stay AND outcome <> 'los_days') END
            AS happened_in_hospital,
        -- Timed evidence of the stay comes first, then the stay's untimed codes, then whatever followed it.
        min({later: NOT in_stay, time: time, evidence: evidence}) FILTER (is_event) AS first_event,
        max(value) FILTER (is_event) AS value
    FROM judged
    GROUP BY sample_id, label, outcome, window_end, stay_end, died_at
), labels AS (
    SELECT
        sample_id, label, max(happened) AS happened, max(happened_in_hospital) AS happened_in_hospital,
        min(first_event) FILTER (happened) AS first_event, min(ruled_out_by) AS ruled_out_by,
        CASE WHEN count(*) = 1 THEN max(value) FILTER (happened) END AS value, max(follow_up_end) AS follow_up_end
    FROM parts
    GROUP BY sample_id, label
)
SELECT
    sample_id, label, happened::TINYINT AS happened, first_event.time AS onset,
    CASE WHEN happened THEN first_event.evidence WHEN happened IS NULL THEN coalesce(ruled_out_by, 'not observed') END
        AS evidence,
    greatest(follow_up_end, onset) AS follow_up_end, happened_in_hospital::TINYINT AS in_hospital, value
FROM labels;
