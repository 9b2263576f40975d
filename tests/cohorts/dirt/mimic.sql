-- What the full MIMIC-IV is reported to hold and its demo does not, each in a few percent of the rows.
UPDATE admissions SET dischtime = admittime - INTERVAL 5 HOURS WHERE drawn(hadm_id, 'ends before it starts');
UPDATE admissions SET dischtime = dischtime + INTERVAL 400 DAYS WHERE drawn(hadm_id, 'overlaps the next');
UPDATE admissions SET dischtime = dischtime + INTERVAL 11 YEARS WHERE drawn(hadm_id, 'mistyped year');
UPDATE admissions SET dischtime = date_trunc('day', dischtime) WHERE drawn(hadm_id, 'only a date');
UPDATE admissions SET dischtime = NULL WHERE drawn(hadm_id, 'never ends');
UPDATE admissions SET hospital_expire_flag = 1, deathtime = NULL WHERE drawn(hadm_id, 'death with no time');
UPDATE admissions SET hospital_expire_flag = 1, deathtime = admittime - INTERVAL 1 HOUR WHERE drawn(hadm_id, 'donor');
UPDATE admissions SET race = NULL, admission_type = NULL WHERE drawn(hadm_id, 'blank form');
UPDATE patients SET dod = make_date(anchor_year, 6, 1) WHERE drawn(subject_id, 'a death at any time');
DELETE FROM patients WHERE drawn(subject_id, 'no patient');
DELETE FROM admissions WHERE drawn(hadm_id, 'no admission');

UPDATE icustays SET outtime = NULL WHERE drawn(stay_id, 'never ends');
UPDATE icustays SET outtime = intime WHERE drawn(stay_id, 'no length');
UPDATE icustays SET outtime = intime - INTERVAL 2 DAYS WHERE drawn(stay_id, 'negative');
UPDATE icustays SET outtime = outtime + INTERVAL 20 DAYS WHERE drawn(stay_id, 'outlasts the admission');
INSERT INTO icustays SELECT * REPLACE (stay_id + 10_000_000 AS stay_id) FROM icustays WHERE drawn(stay_id, 'twice');
INSERT INTO icustays
SELECT * REPLACE (
    stay_id + 20_000_000 AS stay_id, intime + INTERVAL 1 HOUR AS intime, intime + INTERVAL 2 HOURS AS outtime
)
FROM icustays WHERE drawn(stay_id, 'one inside another');
UPDATE transfers SET careunit = 'UNKNOWN' WHERE eventtype = 'discharge';
UPDATE transfers SET intime = NULL WHERE drawn(rowid, 'no time');

UPDATE procedures_icd SET chartdate = chartdate - INTERVAL 40 DAYS WHERE drawn(rowid, 'before the stay');
UPDATE procedures_icd SET chartdate = chartdate + INTERVAL 40 DAYS WHERE drawn(rowid, 'after the stay');
INSERT INTO procedures_icd FROM procedures_icd WHERE drawn(rowid, 'twice');
INSERT INTO diagnoses_icd FROM diagnoses_icd WHERE drawn(rowid, 'twice');
DELETE FROM diagnoses_icd WHERE drawn(hadm_id, 'never coded');
UPDATE diagnoses_icd SET icd_code = 'U999' WHERE drawn(rowid, 'not in the dictionary');

UPDATE labevents SET storetime = charttime - INTERVAL 3 DAYS WHERE drawn(rowid, 'stored before the draw');
UPDATE labevents SET storetime = charttime + INTERVAL 400 DAYS WHERE drawn(rowid, 'stored a year later');
UPDATE labevents SET valuenum = [-1, 0, 999999, 1e15][1 + rowid % 4] WHERE drawn(rowid, 'wild');
UPDATE labevents SET itemid = 53190 WHERE drawn(rowid, 'a new item');
UPDATE labevents SET valueuom = 'units?' WHERE drawn(rowid, 'a new unit');
UPDATE labevents SET charttime = NULL WHERE drawn(rowid, 'no time');
INSERT INTO labevents SELECT * REPLACE (valuenum * 1.1 AS valuenum) FROM labevents WHERE drawn(rowid, 'twice');
UPDATE chartevents SET valuenum = [-1, 0, 9999999][1 + rowid % 3] WHERE drawn(rowid, 'wild');
UPDATE chartevents SET storetime = NULL WHERE drawn(rowid, 'never stored');
UPDATE outputevents SET value = [-500, 876587, NULL][1 + rowid % 3] WHERE drawn(rowid, 'wild');
UPDATE omr SET result_value = ['.', '0', '120/', '1e9', NULL][1 + rowid % 5] WHERE drawn(rowid, 'wild');

UPDATE inputevents SET endtime = starttime - INTERVAL 1 DAY WHERE drawn(rowid, 'negative');
UPDATE procedureevents SET endtime = starttime - INTERVAL 1 DAY WHERE drawn(rowid, 'negative');
UPDATE procedureevents SET storetime = NULL WHERE drawn(rowid, 'never stored');
UPDATE prescriptions SET starttime = NULL, stoptime = NULL WHERE drawn(rowid, 'no time');
UPDATE prescriptions SET stoptime = starttime + INTERVAL 50 YEARS WHERE drawn(rowid, 'never ends');
UPDATE prescriptions SET poe_id = NULL WHERE drawn(rowid, 'no order');
UPDATE prescriptions SET drug = ['___', NULL][1 + rowid % 2], route = NULL WHERE drawn(rowid, 'no name');
UPDATE poe SET ordertime = ordertime - INTERVAL 9 DAYS WHERE drawn(rowid, 'stopped before it is ordered');
UPDATE emar SET medication = NULL, event_txt = NULL, hadm_id = NULL WHERE drawn(rowid, 'blank');
UPDATE microbiologyevents SET charttime = NULL, storetime = NULL, storedate = NULL WHERE drawn(rowid, 'no time');
