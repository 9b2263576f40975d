-- Grain: one row per sample, over its source's `bounded`, which adds these times to `eligible`:
--   preoperative_until   the last prediction time that counts as before the operation
--   gap_from, gap_until  the span in which an onset cannot be told from the operation or from its reason
--   in_hospital_until    the first moment at which the patient may have left
--   stay_until           where evidence stops counting for a label with no window
--   died_from            the earliest that the death could have been, where only its date is known
-- A descriptive cohort has no prediction time, and is followed from its operation.
CREATE TABLE followed AS
SELECT
    *,
    coalesce(prediction_time, operated_at) AS followed_from,
    coalesce(followed_from <= preoperative_until, true) AS is_preoperative,
    least(followed_from, operated_at) - INTERVAL 7 DAYS AS watched_from,
    min(sample_id) OVER (PARTITION BY encounter_id, operated_at, watched_from) AS course_id
FROM bounded;

-- Grain: one row per operation and span of time in which evidence is sought. Evidence does not depend on the
-- prediction time, so repeated predictions after one operation share a course. It runs 3 days past the last window, as
-- a culture or an episode of ventilation within it is confirmed only by what follows.
CREATE TABLE courses AS
SELECT
    course_id, subject_id, encounter_id, operated_at, admitted_at, discharged_at, died_at, died_from, died_in_hospital,
    gap_until, watched_from,
    greatest(max(stay_until), day_end(max(followed_from)) + to_hours(getvariable('longest_window')))
        + INTERVAL 3 DAYS AS watched_until
FROM followed
GROUP BY ALL;

-- Grain: one row per thing found about an outcome, in a course or for one sample. Each outcome's file adds its own.
--   sign      a complication showed at `time`. One in the gap may be the operation's reason
--   event     the outcome happened, at `time` if that is known
--   present   the condition was there already
--   observed  the outcome would have been seen, at `time` or throughout
--   lost      something at `time` left the outcome unknown, in any window that holds it
-- `since` is the earliest it could have been, where only its date is known. `in_stay` overrides what `time` says.
-- `is_code` marks a billing code. `is_fallback` marks what counts only if the outcome was not observed directly.
CREATE TABLE findings (
    course_id BIGINT, sample_id BIGINT, outcome VARCHAR, finding VARCHAR DEFAULT 'sign', time TIMESTAMP,
    since TIMESTAMP, in_stay BOOLEAN, evidence VARCHAR, value DOUBLE,
    is_code BOOLEAN DEFAULT false, is_fallback BOOLEAN DEFAULT false
);
