-- Grain: one sample for each distinct row of features and labels, with its labels. A repeated row is no new evidence.
CREATE OR REPLACE TEMP TABLE distinct_samples AS
WITH feature_rows AS (
    SELECT sample_id, hash(*COLUMNS(* EXCLUDE (sample_id))) AS digest FROM features
), labelled AS (
    SELECT sample_id, digest, COLUMNS('^label_') FROM samples JOIN feature_rows USING (sample_id)
)
SELECT min(sample_id) AS sample_id, COLUMNS(* EXCLUDE (sample_id)) FROM labelled GROUP BY ALL;
