-- Grain: one row per sample and charted volume of urine. Irrigant put into the bladder is negative.
CREATE VIEW urine AS
WITH urine_items AS (
    SELECT itemid, 1 AS direction FROM concept_items WHERE code = 'vital/urine_output'
    UNION
    SELECT itemid, if(meaning = 'irrigant_in', -1, 1) FROM label_items WHERE meaning LIKE 'irrigant%'
)
SELECT sample_id, charttime AS time, direction * value AS ml
FROM outputevents JOIN urine_items USING (itemid) JOIN followed USING (subject_id)
WHERE charttime BETWEEN operated_at - INTERVAL 8 DAYS AND followed_until
    AND value BETWEEN 0 AND 50000 AND (direction = 1 OR value > 0);

-- Dialysis is stage 3. On a ward it shows only as a billed procedure, which has a date.
INSERT INTO signs
SELECT sample_id, 'aki', starttime, 'dialysis', 3 FROM bedside WHERE meaning = 'dialysis'
UNION ALL
SELECT
    sample_id, 'aki', least(chartdate + INTERVAL '23:59:59', if(hadm_id = encounter_id, discharged_at, NULL)),
    'dialysis', 3
FROM procedures_icd JOIN followed USING (subject_id)
WHERE if(icd_version = 9, icd_code IN ('3995', '5498'), starts_with(icd_code, '5A1D'));
