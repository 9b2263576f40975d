-- Grain: one row per course and plausible creatinine. Results go on after discharge.
CREATE TABLE measurements AS
SELECT course_id, code, at_minute(chart_time) AS time, converted(labs.value, concept) AS value
FROM labs
JOIN concept_items AS concept ON item = item_name
LEFT JOIN parameters ON lower("table") = 'labs' AND label = item_name
JOIN courses USING (subject_id)
WHERE item_name = 'creatinine' AND measurement_fault(labs.value, unit, concept) IS NULL
    AND time BETWEEN watched_from - INTERVAL 365 DAYS AND watched_until;

CREATE TABLE recorded_baselines (course_id BIGINT, creatinine DOUBLE);
