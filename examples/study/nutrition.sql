SELECT
    sample_id,
    last(value ORDER BY time, value) FILTER (code = 'lab/albumin')
    * last(value ORDER BY time, value) FILTER (code = 'lab/haemoglobin') AS albumin_times_haemoglobin
FROM visible_events
GROUP BY sample_id
