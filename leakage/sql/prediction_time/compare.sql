-- Grain: one row per kind of fault, after an anchor's file has created expected_times.
WITH times AS MATERIALIZED (
    SELECT epoch(prediction_time - expected) AS seconds_late FROM anchored LEFT JOIN expected_times USING (sample_id)
)
-- A fractional offset may be rounded either way.
SELECT 'samples predicted later than their anchor', count(*) FROM times WHERE seconds_late > 0.001
UNION ALL SELECT 'samples predicted earlier than their anchor', count(*) FROM times WHERE seconds_late < -0.001
UNION ALL SELECT 'samples with no prediction time or no anchor', count(*) FROM times WHERE seconds_late IS NULL;
