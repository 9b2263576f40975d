-- Complications from the ICU's problem list, timed by their entry. One that is only suspected does not count.
CREATE TABLE problems AS
SELECT sample_id, at_minute(diagnosisoffset + clock_shift) AS time, diagnosisstring AS problem
FROM diagnosis JOIN followed_stays USING (patientunitstayid);

INSERT INTO signs
WITH meanings AS (
    SELECT problem, outcome
    FROM (SELECT DISTINCT problem FROM problems) JOIN outcome_patterns ON regexp_matches(problem, acute)
    WHERE NOT contains(problem, '|suspected')
)
SELECT sample_id, outcome, time, 'problem list', NULL
FROM problems JOIN meanings USING (problem) JOIN followed USING (sample_id)
-- Where the stay has creatinines, they decide on a later kidney injury.
WHERE outcome <> 'aki' OR time < counts_from
    OR sample_id NOT IN (SELECT sample_id FROM findings WHERE outcome = 'aki' AND finding = 'observed');

INSERT INTO findings BY NAME
WITH entries AS MATERIALIZED (
    SELECT sample_id, problem FROM problems
    UNION
    SELECT sample_id, pasthistorypath FROM pasthistory JOIN followed_stays USING (patientunitstayid)
), meanings AS (
    SELECT problem, outcome
    FROM (SELECT DISTINCT problem FROM entries) JOIN outcome_patterns ON regexp_matches(problem, chronic)
)
SELECT sample_id, outcome, 'present' AS finding, 'chronic condition' AS evidence
FROM entries JOIN meanings USING (problem);

-- A hospital may not feed the problem list at all, so a stay with no entry has unknown complications.
-- The list ends at unit discharge, so one that ended before onset counts could not have shown any.
INSERT INTO findings BY NAME
SELECT sample_id, outcome, 'observed' AS finding, true AS in_stay
FROM followed, outcome_patterns
WHERE sample_id IN (SELECT sample_id FROM problems) AND outcome <> 'aki'
    AND sample_id IN (
        SELECT sample_id FROM followed JOIN unit_stays USING (encounter_id)
        WHERE coalesce(least(at_minute(clock_shift + unitdischargeoffset), discharged_at) >= counts_from, true)
    );
