-- Grain: one row per name in these stays' nurse charting that gives no event, and per output not taken for urine.
WITH names AS (
    SELECT 'nursecharting' AS raw_table, patientunitstayid, item AS name FROM nurse_observations
    UNION ALL
    SELECT 'intakeoutput', patientunitstayid, celllabel FROM intakeoutput WHERE contains(cellpath, '|Output (ml)|')
), counts AS (
    SELECT raw_table, name, count(*) AS row_count, min(patientunitstayid) <> max(patientunitstayid) AS is_shared
    FROM names
    WHERE patientunitstayid IN (FROM timelines)
    GROUP BY ALL
)
FROM counts WHERE NOT if(raw_table = 'intakeoutput', is_urine(name), name IN (SELECT item FROM concept_items))
