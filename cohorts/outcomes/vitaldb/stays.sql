-- An ICU stay, and a stay of over 7 days. Neither has a time, and a death within the 7 days leaves the second unknown.
INSERT INTO findings BY NAME
SELECT
    sample_id, 'icu_stay' AS outcome, if(icu_days >= 1, 'event', 'observed') AS finding, true AS in_stay,
    'ICU days' AS evidence
FROM followed
WHERE icu_days IS NOT NULL
UNION ALL
SELECT sample_id, 'long_stay', if(stay_days > 7, 'event', 'observed'), true, 'discharge'
FROM followed
WHERE stay_days > 7 OR (stay_days >= 0 AND NOT died_in_hospital);
