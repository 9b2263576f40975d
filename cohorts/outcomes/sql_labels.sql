-- The labels that the cohort's own SQL gives, from `given_labels(sample_id, label, value, onset)`.
-- One that periop puts in a window is an outcome like any other. The rest stand as given, for a patient who is alive.
INSERT INTO findings (sample_id, outcome, finding, time, evidence)
SELECT sample_id, outcome, finding, if(finding = 'event', onset, NULL), 'the cohort''s SQL'
FROM given_labels JOIN label_outcomes USING (label), (VALUES ('event'), ('observed')) AS _(finding)
WHERE value >= if(finding = 'event', 1, 0);

CREATE VIEW labelled_as_given AS
WITH given AS (
    SELECT
        sample_id, label, onset, died_at <= prediction_time AS is_dead, if(is_dead, NULL, value) AS known,
        list_contains(getvariable('binary_labels'), label) AS is_binary
    FROM given_labels ANTI JOIN label_outcomes USING (label) JOIN followed USING (sample_id)
)
SELECT
    sample_id, label, if(is_binary, known, NULL)::TINYINT AS happened, if(is_binary, NULL, known) AS value,
    if(known > 0, onset, NULL) AS onset,
    CASE WHEN is_dead THEN 'dead by the prediction time' WHEN known > 0 THEN 'the cohort''s SQL' END AS evidence
FROM given;
