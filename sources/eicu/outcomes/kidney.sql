-- Grain: one row per course and charted volume of urine.
CREATE VIEW urine AS
SELECT DISTINCT course_id, at_minute(intakeoutputoffset + clock_shift) AS time, celllabel, cellvaluenumeric AS ml
FROM intakeoutput JOIN followed_stays USING (patientunitstayid)
WHERE contains(cellpath, '|Output (ml)|') AND ml BETWEEN 0 AND 50000 AND is_urine(celllabel);

-- Dialysis is stage 3, unless it is for chronic failure. It shows as a treatment, or as the fluid that it took off.
-- Placing its catheter is not dialysis.
INSERT INTO findings (course_id, outcome, time, evidence, value)
WITH entries AS (
    SELECT patientunitstayid, treatmentoffset AS minutes
    FROM treatment
    WHERE regexp_matches(treatmentstring, '^renal\|dialysis\||\|dialysis$')
        AND NOT regexp_matches(treatmentstring, 'insertion|shunt')
    UNION ALL
    SELECT patientunitstayid, intakeoutputoffset
    FROM intakeoutput
    WHERE regexp_matches(cellpath, '(?i)\|Dialysis \(ml\)\||\|Output \(ml\)\|.*(dialysis|crrt|cvvh|filtrat)')
        AND cellvaluenumeric <> 0
)
SELECT course_id, 'aki', at_minute(minutes + clock_shift), 'dialysis', 3
FROM entries JOIN followed_stays USING (patientunitstayid);

INSERT INTO findings (course_id, outcome, finding, evidence)
SELECT course_id, 'aki', 'present', 'chronic condition'
FROM treatment JOIN followed_stays USING (patientunitstayid)
WHERE starts_with(treatmentstring, 'renal|dialysis|') AND contains(treatmentstring, 'for chronic renal failure');
