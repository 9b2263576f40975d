SELECT sample_id, max(value) AS highest_furosemide_mg
FROM visible_events WHERE code = 'drug/furosemide/mg' GROUP BY sample_id
