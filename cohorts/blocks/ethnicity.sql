-- MIMIC-IV's race and eICU's ethnicity in the groups that they share. eICU's "Other/Unknown" is taken as unknown.
CREATE MACRO ethnic_group(recorded) AS CASE
    WHEN recorded IS NULL OR regexp_matches(recorded, '(?i)unknown|unable|declined') THEN NULL
    WHEN regexp_matches(recorded, '(?i)^(white|caucasian|portuguese)') THEN 'white'
    WHEN regexp_matches(recorded, '(?i)^(black|african)') THEN 'black'
    WHEN regexp_matches(recorded, '(?i)^(hispanic|south american)') THEN 'hispanic'
    WHEN regexp_matches(recorded, '(?i)^asian') THEN 'asian'
    ELSE 'other'
END;
