-- Grain: one row per code in `used` that MIMIC-IV's own dictionaries describe.
SELECT code, min(title) AS title
FROM (
    SELECT 'diagnosis/icd' || icd_version || '/' || icd_code AS code, long_title AS title FROM d_icd_diagnoses
    UNION ALL
    SELECT 'procedure/icd' || icd_version || '/' || icd_code, long_title FROM d_icd_procedures
    UNION ALL
    SELECT 'lab/mimic/' || itemid, concat_ws(', ', label, lower(fluid)) FROM d_labitems
    UNION ALL
    SELECT 'procedure/mimic/' || itemid, label FROM d_items
)
SEMI JOIN used USING (code)
GROUP BY code
