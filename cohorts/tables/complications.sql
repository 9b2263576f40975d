-- Grain: one row per complication of VR's Table A3 and column. A share is of the patients for whom it is known.
WITH complications(place, label, name) AS (VALUES
    (1, 'stroke', 'Stroke'),
    (2, 'thromboembolism', 'Other thromboembolic event'),
    (3, 'prosthesis_infection', 'Infection'),
    (4, 'endocarditis', 'Endocarditis'),
    (5, 'prosthesis_failure', 'Mechanical complication'),
    (6, 'other_prosthetic', 'Other complication')
)
SELECT place, name, heading, share(count(*) FILTER (happened = 1), count(happened))
FROM described JOIN labelled USING (sample_id) JOIN complications USING (label)
GROUP BY place, name, heading
ORDER BY ALL
