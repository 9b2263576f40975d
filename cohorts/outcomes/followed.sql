-- Grain: one row per sample, with the times that bound its outcomes.
-- An onset before counts_from cannot be told from the operation or from its reason:
--   MIMIC-IV  the operation is known only to the day, so onset counts from the next day;
--   eICU      the first 12 hours of a problem list describe the patient as they arrived;
--   VitalDB   onset counts from the end of surgery.
CREATE TABLE followed AS
SELECT
    eligible.*,
    coalesce(prediction_time, operated_at) AS followed_from,
    greatest(prediction_time, CASE getvariable('source')
        WHEN 'mimic' THEN day_end(operated_at)
        WHEN 'eicu' THEN operated_at + INTERVAL 12 HOURS
        ELSE surgery_ended_at
    END) AS counts_from,
    -- Nothing later can bear on a label.
    if(
        getvariable('source') = 'vitaldb',
        surgery_ended_at + INTERVAL 7 DAYS,
        greatest(discharged_at, day_end(followed_from) + to_days(getvariable('longest_window')))
    ) AS followed_until,
    -- Where timed evidence stops counting for a label with no window. VitalDB's creatinines count for their 7 days.
    if(getvariable('source') = 'vitaldb', followed_until, discharged_at) AS stay_until
FROM eligible;

-- Grain: one row per thing found about a sample's outcome. Each outcome's file adds its own.
--   event     the outcome happened, at `time` if that is known
--   present   the condition was there already, so the label is unknown
--   observed  the outcome would have been seen, so with no event the label is 0
--   unfed     it could never be 0, so its own label is unknown. Its events still count in a label of several
CREATE TABLE findings (
    sample_id BIGINT, outcome VARCHAR, finding VARCHAR, time TIMESTAMP, in_stay BOOLEAN, evidence VARCHAR, value DOUBLE
);

-- Grain: one row per timed sign of a complication. signs.sql sorts them into findings.
CREATE TABLE signs (sample_id BIGINT, outcome VARCHAR, time TIMESTAMP, evidence VARCHAR, value DOUBLE);
