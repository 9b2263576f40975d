-- Grain: one row per sample, with the middle of the three real years in which its operation could lie.
-- Shifted years cannot order two patients; anchor_year_group can.
CREATE TABLE years AS
SELECT
    sample_id, subject_id,
    year(coalesce(operated_at, prediction_time)) + year_shift AS real_year,
    min(real_year) OVER (PARTITION BY subject_id) AS first_year
FROM eligible;
