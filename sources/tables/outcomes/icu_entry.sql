-- An entry to the ICU during the stay, which may have no time. Whoever entered before the operation may still be there.
INSERT INTO findings (sample_id, outcome, finding, time, in_stay, evidence)
SELECT sample_id, 'icu_stay', 'event', icu_at, coalesce(icu_at <= discharged_at, true), 'ICU entry'
FROM followed
WHERE coalesce(icu_at >= admitted_at, had_icu_stay)
UNION ALL
SELECT sample_id, 'icu_stay', 'observed', NULL, NULL, NULL
FROM followed
WHERE (had_icu_stay IS NOT NULL OR icu_at IS NOT NULL) AND discharged_at IS NOT NULL;
