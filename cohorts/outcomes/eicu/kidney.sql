-- Grain: one row per sample and charted volume of urine. Hospitals use their own labels, and some count voids.
CREATE VIEW urine AS
SELECT DISTINCT sample_id, at_minute(intakeoutputoffset + clock_shift) AS time, celllabel, cellvaluenumeric AS ml
FROM intakeoutput JOIN followed_stays USING (patientunitstayid)
WHERE contains(cellpath, '|Output (ml)|') AND ml BETWEEN 0 AND 50000
    AND regexp_matches(celllabel, '(?i)urin|foley|void|urethral|indwelling cath|straight cath|nephrostomy')
    AND NOT regexp_matches(celllabel, '(?i)count|occurrence|unmeasured|stool|irrig');

-- Dialysis is stage 3, unless it is for chronic failure. Placing its catheter is not dialysis.
INSERT INTO signs
SELECT sample_id, 'aki', at_minute(treatmentoffset + clock_shift), 'dialysis', 3
FROM treatment JOIN followed_stays USING (patientunitstayid)
WHERE starts_with(treatmentstring, 'renal|dialysis|') AND NOT regexp_matches(treatmentstring, 'insertion|shunt');

INSERT INTO findings BY NAME
SELECT sample_id, 'aki' AS outcome, 'present' AS finding, 'chronic condition' AS evidence
FROM treatment JOIN followed_stays USING (patientunitstayid)
WHERE starts_with(treatmentstring, 'renal|dialysis|') AND contains(treatmentstring, 'for chronic renal failure');

-- Some hospitals feed no labs. Their stays could only be 1 or unknown, so missing labs would give the label away.
INSERT INTO findings BY NAME
SELECT sample_id, 'aki' AS outcome, 'unfed' AS finding, 'no creatinine in the stay' AS evidence
FROM followed
WHERE sample_id NOT IN (SELECT sample_id FROM measurements WHERE code = 'lab/creatinine');
