-- Grain: one row per sample, with the middle of the three real years in which its operation could lie.
-- Shifted years cannot order two patients; anchor_year_group can. Most patients are operated on in their anchor year,
-- so the samples crowd into every third year, and those between are patients who came back.
CREATE TABLE years AS
SELECT
    sample_id, subject_id,
    year(operated_at) + year_shift AS real_year,
    min(real_year) OVER (PARTITION BY subject_id) AS first_year,
    anchor_year + year_shift AS anchored_in
FROM eligible JOIN patients USING (subject_id);
