-- Complications from the ICU's problem list, timed by their entry. One that is only suspected does not count.
CREATE TABLE problems AS
SELECT course_id, at_minute(diagnosisoffset + clock_shift) AS time, diagnosisstring AS problem
FROM diagnosis JOIN followed_stays USING (patientunitstayid);

-- Where the stay has creatinines, they decide on kidney injury.
INSERT INTO findings (course_id, outcome, time, evidence, is_fallback)
WITH meanings AS (
    SELECT problem, outcome
    FROM (SELECT DISTINCT problem FROM problems) JOIN outcome_patterns ON regexp_matches(problem, acute)
    WHERE NOT contains(problem, '|suspected')
)
SELECT course_id, outcome, time, 'problem list', outcome = 'aki' FROM problems JOIN meanings USING (problem);

INSERT INTO findings (course_id, outcome, finding, evidence)
WITH entries AS MATERIALIZED (
    SELECT course_id, problem FROM problems
    UNION
    SELECT course_id, pasthistorypath FROM pasthistory JOIN followed_stays USING (patientunitstayid)
), meanings AS (
    SELECT problem, outcome
    FROM (SELECT DISTINCT problem FROM entries) JOIN outcome_patterns ON regexp_matches(problem, chronic)
)
SELECT course_id, outcome, 'present', 'chronic condition' FROM entries JOIN meanings USING (problem);

-- A hospital may not feed the problem list at all, so a stay with no entry has unknown complications. The list is
-- kept only in a unit: it shows nothing of a patient who is out of one when onset begins to count. Whether they come
-- back depends on the outcome, so that is not asked.
INSERT INTO findings (sample_id, outcome, finding)
WITH in_a_unit AS (
    SELECT DISTINCT sample_id
    FROM followed JOIN unit_stays USING (encounter_id)
    WHERE course_id IN (SELECT course_id FROM problems)
        AND if(is_preoperative, gap_until, followed_from) BETWEEN at_minute(clock_shift)
            AND coalesce(at_minute(clock_shift + unitdischargeoffset), TIMESTAMP 'infinity')
)
SELECT sample_id, outcome, 'observed' FROM in_a_unit, outcome_patterns WHERE outcome <> 'aki';
