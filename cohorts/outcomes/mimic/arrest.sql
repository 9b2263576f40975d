-- A cardiac arrest charted in the ICU.
INSERT INTO signs
SELECT sample_id, 'cardiac', starttime, 'cardiac arrest', NULL FROM bedside WHERE meaning = 'cardiac_arrest';
