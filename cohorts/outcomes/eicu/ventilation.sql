-- Respiratory failure is a reintubation, or invasive ventilation over 48 hours after ICU admission, which is either
-- prolonged or new. eICU's start and end times are too incomplete to tell which.
-- respiratoryCare goes on listing a tube after its removal, beside an entry that says there is none.
INSERT INTO findings (course_id, outcome, time, evidence)
WITH entries AS (
    SELECT patientunitstayid, treatmentoffset AS minutes, contains(treatmentstring, '|reintubation') AS is_new
    FROM treatment
    WHERE regexp_matches(treatmentstring, '\|(reintubation|mechanical ventilation|endotracheal tube)(\||$)')
        AND NOT contains(treatmentstring, 'non-invasive')
    UNION ALL
    SELECT patientunitstayid, respcarestatusoffset, false
    FROM respiratorycare
    GROUP BY patientunitstayid, respcarestatusoffset
    HAVING bool_or(contains(airwaytype, 'ETT')) AND NOT bool_or(airwaytype = 'No Artificial Airway')
)
SELECT DISTINCT
    course_id, 'respiratory_failure', at_minute(minutes + clock_shift) AS time,
    if(is_new, 'intubation', 'ventilation after 48 hours')
FROM entries JOIN followed_stays USING (patientunitstayid) JOIN courses USING (course_id)
WHERE is_new OR time > operated_at + INTERVAL 48 HOURS;
