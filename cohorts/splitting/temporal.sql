-- A patient goes by their first operation. Their operations of a later period are dropped: training on them would
-- read that period, and testing on them would test a patient who was trained on.
CREATE MACRO period_of(year) AS CASE
    WHEN year >= getvariable('test_from') THEN 'test'
    WHEN year >= getvariable('validation_from') THEN 'validation'
    ELSE 'train'
END;

CREATE OR REPLACE TABLE eligible AS
SELECT
    eligible.* REPLACE (period_of(real_year) AS period_split),
    concat(real_year - 1, '-', real_year + 1) AS group_period
FROM eligible JOIN years USING (sample_id)
WHERE period_of(real_year) = period_of(first_year);
