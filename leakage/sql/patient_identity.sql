-- Grain: one row per kind of fault.
-- A split by subject_id is a split by patient only if each of the source's patients has one subject_id.
WITH identities AS MATERIALIZED (
    SELECT subject_id, timeline_id, timeline, patient FROM samples LEFT JOIN recorded USING (encounter_id)
), divided_patients AS (
    SELECT patient FROM identities WHERE patient IS NOT NULL GROUP BY patient HAVING min(subject_id) <> max(subject_id)
)
SELECT 'patients with more than one subject_id', count(*) FROM divided_patients
UNION ALL SELECT 'samples whose encounter is not on their timeline', count(*)
FROM identities WHERE timeline IS DISTINCT FROM timeline_id;
