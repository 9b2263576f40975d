-- Grain: one row per characteristic and column of VR's Table 1.
-- The paper does not list its comorbidity codes. These prefixes are model-labelled, and count in the operation's
-- admission or an earlier one.
WITH conditions(place, name, icd9, icd10) AS (VALUES
    (10, 'Smoker, now or formerly', '3051|V1582', 'F17|Z720|Z87891'),
    (11, 'Diabetes mellitus', '250', 'E1[0-4]'),
    (12, 'Anaemia', '28[0-5]', 'D5|D6[0-4]'),
    (13, 'Atrial fibrillation or flutter', '4273', 'I48'),
    (14, 'Chronic kidney disease', '585', 'N18'),
    (15, 'Chronic obstructive pulmonary disease', '49[126]', 'J4[1-4]'),
    (16, 'Renal failure, acute or unspecified', '58[46]', 'N1[79]')
), members AS (
    FROM described JOIN eligible USING (sample_id)
), stays AS (
    SELECT heading, sample_id, stay.encounter_id, stay.admitted_at <= members.admitted_at AS so_far,
        date_diff('minute', stay.admitted_at, stay.discharged_at) / 1440 AS days
    FROM members JOIN encounters AS stay USING (subject_id)
), billed AS MATERIALIZED (
    SELECT heading, sample_id, icd_code, icd_version
    FROM stays JOIN diagnoses_icd ON hadm_id = encounter_id WHERE so_far
), matches AS (
    SELECT icd_code, icd_version, name
    FROM (SELECT DISTINCT icd_code, icd_version FROM billed)
    JOIN conditions ON regexp_matches(icd_code, '^(' || if(icd_version = 9, icd9, icd10) || ')')
), affected AS (
    SELECT heading, name, count(DISTINCT sample_id) AS n
    FROM billed JOIN matches USING (icd_code, icd_version)
    GROUP BY ALL
), sizes AS (
    SELECT heading, count(*) AS size FROM members GROUP BY heading
)
SELECT 1, 'Patients', heading, format('{:,}', size) FROM sizes
UNION ALL
SELECT 2, 'Hospital admissions', heading, format('{:,}', count(*)) FROM stays GROUP BY heading
UNION ALL
SELECT 3, 'Age, median (5th to 95th centile)', heading, spread(age, 0.05, 0.95)
FROM members GROUP BY heading
UNION ALL
SELECT 4, name, heading, share(count(*) FILTER (sex = code), count(*))
FROM members, (VALUES ('Male', 'M'), ('Female', 'F')) AS _(name, code) GROUP BY name, heading
UNION ALL
SELECT place, name, heading, share(coalesce(n, 0), size)
FROM conditions CROSS JOIN sizes LEFT JOIN affected USING (heading, name)
UNION ALL
SELECT 20, 'Valve: ' || valve, heading, share(count(*) FILTER (group_valve = valve), count(*))
FROM members, unnest(['aortic', 'mitral', 'pulmonary', 'tricuspid', 'unstated']) AS _(valve) GROUP BY valve, heading
UNION ALL
SELECT 21, 'Admissions per patient, median (5th to 95th centile)', heading, spread(n, 0.05, 0.95)
FROM (SELECT heading, sample_id, count(*) AS n FROM stays GROUP BY ALL) GROUP BY heading
UNION ALL
SELECT 22, 'Days per admission, median (5th to 95th centile)', heading, spread(days, 0.05, 0.95)
FROM stays GROUP BY heading
UNION ALL
SELECT 23, 'Days of the operation''s admission, median (5th to 95th centile)', heading, spread(days, 0.05, 0.95)
FROM stays WHERE encounter_id = sample_id GROUP BY heading
UNION ALL
SELECT 24, 'Death in hospital', heading, share(count(*) FILTER (died_in_hospital), count(*))
FROM members GROUP BY heading
ORDER BY ALL
