-- Faults for lab_data, each in a few percent of the rows. The real table of cases is open, and is built as it is.
UPDATE lab_data SET result = [NULL, -1, 0, 99_999][1 + rowid % 4] WHERE drawn(rowid, 'wild');
UPDATE lab_data SET dt = -3.69e9 WHERE drawn(rowid, 'no time');
INSERT INTO lab_data SELECT * REPLACE (result * 1.1 AS result) FROM lab_data WHERE drawn(rowid, 'twice');
