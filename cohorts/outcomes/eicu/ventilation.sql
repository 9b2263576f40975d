-- Reintubation, where it was entered as a treatment. eICU's ventilation times are too incomplete to show more.
INSERT INTO signs
SELECT sample_id, 'respiratory_failure', at_minute(treatmentoffset + clock_shift), 'intubation', NULL
FROM treatment JOIN followed_stays USING (patientunitstayid)
WHERE contains(treatmentstring, '|reintubation');
