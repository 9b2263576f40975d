-- Grain: one row per kind of fault.
-- An external test set offers no row to train, stop early or calibrate on.
SELECT 'external samples outside the test split', count(*) FROM samples WHERE split IS DISTINCT FROM 'test'
UNION ALL SELECT 'external samples with a training or validation role in a fold', count(DISTINCT sample_id)
FROM folds WHERE role IS DISTINCT FROM 'test';
