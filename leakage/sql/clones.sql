-- Grain: one row per chosen sample and thing to hide, and a decoy for one sample in 16 (in 2, in a small cohort).
-- Every id of a clone is the real id plus its shift, so joins within a clone work and joins between clones find
-- nothing. Decoys are compared with nothing. They move any statistic that is taken across samples.
-- Unless is_cloned, the samples stand for themselves.
CREATE TABLE rebuild.hidden.clones AS
WITH originals AS (
    SELECT sample_id, timeline_id, prediction_time FROM samples SEMI JOIN rebuild.hidden.chosen USING (sample_id)
), copies AS (
    SELECT *, unnest(getvariable('hidden')) AS hides, false AS is_decoy FROM originals
    UNION ALL
    SELECT *, 'everything', true FROM originals
    WHERE getvariable('is_cloned')
    QUALIFY row_number() OVER (ORDER BY sample_id) % least(2 + count(*) OVER () // 256, 16) = 1
)
SELECT
    *,
    if(getvariable('is_cloned'), 1_000_000_000_000, 0)
        * row_number() OVER (PARTITION BY timeline_id ORDER BY sample_id, hides, is_decoy) AS shift,
    -- A cohort's own ids can be so large that two such sums would meet, or one overflow. Those are no raw id.
    CASE WHEN shift = 0 OR sample_id BETWEEN 0 AND 999_999_999_999 THEN sample_id + shift
         ELSE -row_number() OVER (ORDER BY sample_id, hides, is_decoy) END AS clone_id
FROM copies;

-- All that a rebuild may know of its samples.
CREATE TABLE rebuild.main.samples AS
SELECT
    COLUMNS(lambda name: name IN ('sample_id', 'subject_id', 'encounter_id', 'timeline_id', 'prediction_time')
        OR starts_with(name, 'declared_'))
FROM (
    SELECT samples.* REPLACE (
        clone_id AS sample_id,
        if(shift = 0, subject_id, samples.timeline_id + shift) AS subject_id,
        encounter_id + shift AS encounter_id,
        samples.timeline_id + shift AS timeline_id
    )
    FROM samples JOIN rebuild.hidden.clones USING (sample_id)
);

CREATE TABLE rebuild.main.timelines AS SELECT timeline_id FROM rebuild.main.samples;
