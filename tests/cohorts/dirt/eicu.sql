-- What the full eICU is reported to hold, each in a few percent of the rows.
UPDATE patient SET hospitaladmitoffset = 300 WHERE drawn(rowid, 'in the unit before the hospital');
UPDATE patient SET hospitaladmitoffset = -2_000_000 WHERE drawn(rowid, 'years in hospital before');
UPDATE patient SET hospitaldischargeoffset = -100 WHERE drawn(rowid, 'leaves before arriving');
UPDATE patient SET hospitaldischargeoffset = 0 WHERE drawn(rowid, 'leaves on arrival');
UPDATE patient SET hospitaldischargeoffset = 6_000_000 WHERE drawn(rowid, 'mistyped year');
UPDATE patient SET unitdischargeoffset = [-8000, 0][1 + rowid % 2] WHERE drawn(rowid, 'no length');
UPDATE patient SET hospitaldischargestatus = NULL, unitdischargestatus = NULL WHERE drawn(rowid, 'no status');
UPDATE patient SET unitdischargestatus = 'Expired' WHERE drawn(rowid, 'dies in the unit');
UPDATE patient SET age = [NULL, '0'][1 + rowid % 2] WHERE drawn(rowid, 'no age');
UPDATE patient SET gender = ['Other', 'Unknown', NULL][1 + rowid % 3], ethnicity = NULL WHERE drawn(rowid, 'no sex');
UPDATE patient SET admissionheight = [0, 1.7, 612][1 + rowid % 3], admissionweight = 953 WHERE drawn(rowid, 'wild');
UPDATE patient SET admissionheight = 101, admissionweight = 180 WHERE drawn(rowid, 'swapped');
UPDATE patient SET apacheadmissiondx = NULL WHERE drawn(rowid, 'no diagnosis');
INSERT INTO admissiondx
SELECT * REPLACE (replace(admitdxpath, 'Elective|Yes', 'Elective|No') AS admitdxpath)
FROM admissiondx WHERE drawn(patientunitstayid, 'two forms');
DELETE FROM admissiondx WHERE contains(admitdxpath, '|Elective|') AND drawn(patientunitstayid, 'no urgency');

UPDATE lab SET labresultoffset = -52_000_000 WHERE drawn(rowid, 'a century ago');
UPDATE lab SET labresultrevisedoffset = [NULL, -52_000_000, 900_000][1 + rowid % 3] WHERE drawn(rowid, 'wild entry');
UPDATE lab SET labresult = [NULL, -1, 0, 9_999_999][1 + rowid % 4] WHERE drawn(rowid, 'wild');
UPDATE lab SET labmeasurenamesystem = NULL WHERE drawn(rowid, 'no unit');
INSERT INTO lab SELECT * REPLACE (labresult * 1.1 AS labresult) FROM lab WHERE drawn(rowid, 'twice in one minute');
UPDATE medication SET drugname = NULL, drughiclseqno = NULL, routeadmin = NULL WHERE drawn(rowid, 'no name');
UPDATE medication SET drugstopoffset = [0, -52_000_000, NULL][1 + rowid % 3] WHERE drawn(rowid, 'wild stop');
UPDATE medication SET drugorderoffset = -52_000_000 WHERE drawn(rowid, 'a century ago');
UPDATE infusiondrug SET drugrate = ['OFF', 'ERROR', '30\.br\', NULL][1 + rowid % 4] WHERE drawn(rowid, 'words');
UPDATE nursecharting SET nursingchartvalue = ['Unable to score', 'inf', NULL][1 + rowid % 3]
WHERE drawn(rowid, 'words');
UPDATE vitalperiodic SET temperature = 98.6, cvp = -50, heartrate = 0 WHERE drawn(rowid, 'wild');
UPDATE intakeoutput SET cellvaluenumeric = [-500, 99_999_999][1 + rowid % 2] WHERE drawn(rowid, 'wild');
UPDATE diagnosis SET diagnosisoffset = -900, icd9code = [NULL, ', ', 'E980.2, T42.6'][1 + rowid % 3]
WHERE drawn(rowid, 'early');
UPDATE pasthistory SET pasthistoryoffset = -52_000_000 WHERE drawn(rowid, 'a century ago');
UPDATE pasthistory SET pasthistoryoffset = 90_000 WHERE drawn(rowid, 'after its entry');
