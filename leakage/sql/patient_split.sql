-- Grain: one row per kind of fault.
-- A patient has one split, one role in each fold, and is tested in one fold of each repeat.
-- A paper that splits by case is held to the same, for each case.
WITH units AS (
    SELECT sample_id, split, if(getvariable('by_case'), sample_id, subject_id) AS subject_id FROM samples
), patient_roles AS (
    SELECT subject_id, repeat, fold, role FROM folds JOIN units USING (sample_id)
), patients_in_two_splits AS (
    SELECT subject_id FROM units GROUP BY subject_id HAVING min(split) <> max(split)
), patients_in_two_roles AS (
    SELECT subject_id FROM patient_roles GROUP BY subject_id, repeat, fold HAVING min(role) <> max(role)
), patients_tested_twice AS (
    SELECT subject_id FROM patient_roles WHERE role = 'test' GROUP BY subject_id, repeat HAVING min(fold) <> max(fold)
)
SELECT 'patients in more than one split', count(*) FROM patients_in_two_splits
UNION ALL SELECT 'patients with two roles in one fold', count(DISTINCT subject_id) FROM patients_in_two_roles
UNION ALL SELECT 'patients tested in two folds of one repeat', count(DISTINCT subject_id) FROM patients_tested_twice
UNION ALL SELECT 'samples without a patient or a split', count(*) FROM samples WHERE subject_id IS NULL OR split IS NULL
UNION ALL SELECT 'fold rows of no sample', count(*) FROM folds ANTI JOIN samples USING (sample_id);
