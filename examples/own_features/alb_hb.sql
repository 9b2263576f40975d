SELECT sample_id, preop_alb * preop_hb AS albumin_times_haemoglobin
FROM samples JOIN clinical_data ON caseid = encounter_id
