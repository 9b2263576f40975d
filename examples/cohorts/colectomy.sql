-- Grain: one row per admission with a colorectal resection.
-- Time: hospital discharge, when a follow-up visit could be arranged.
WITH resections AS (
    SELECT
        encounter_id,
        -- The group also holds resections of the rectum alone.
        min(operated_at) FILTER (regexp_matches(icd_code, '^(173|457|458|0D[BT][E-N])')) AS colectomy_at
    FROM operations
    WHERE procedure_group = 'colorectal_resection'
    GROUP BY encounter_id
)
SELECT
    encounter_id,
    discharged_at AS prediction_time,
    colectomy_at AS operated_at,
    'colorectal_resection' AS procedure_group,
    emergency AS group_emergency,
    colectomy_at IS NOT NULL AS keep_colectomy,
    is_dated_in_stay(colectomy_at, admitted_at, discharged_at) AS keep_dated_in_stay,
    age >= 18 AS keep_adult,
    coalesce(died_at > discharged_at, true) AND NOT died_in_hospital AS keep_survived
FROM resections
JOIN encounters USING (encounter_id)
