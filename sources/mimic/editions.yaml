# Row counts are those of mimic-code's validate.sql and validate_demo.sql (mimic-iv/buildmimic/postgres).

other_tables: [emar_detail, poe_detail]

editions:
  "3.1":
    rows: {
      patients: 364627, admissions: 546028, transfers: 2413581, services: 593071, diagnoses_icd: 6364488,
      procedures_icd: 859655, drgcodes: 761856, d_icd_diagnoses: 112107, d_icd_procedures: 86423, d_labitems: 1650,
      labevents: 158374764, microbiologyevents: 3988224, omr: 7753027, prescriptions: 20292611, poe: 52212109,
      emar: 42808593, d_items: 4095, icustays: 94458, chartevents: 432997491, inputevents: 10953713,
      outputevents: 5359395, procedureevents: 808706,
    }
  "2.2":
    rows: {
      patients: 299712, admissions: 431231, transfers: 1890972, services: 468029, diagnoses_icd: 4756326,
      procedures_icd: 669186, drgcodes: 604377, d_icd_diagnoses: 109775, d_icd_procedures: 85257, d_labitems: 1622,
      labevents: 118171367, microbiologyevents: 3228713, omr: 6439169, prescriptions: 15416708, poe: 39366291,
      emar: 26850359, d_items: 4014, icustays: 73181, chartevents: 313645063, inputevents: 8978893,
      outputevents: 4234967, procedureevents: 696092,
    }
  demo 2.2:
    rows: {
      patients: 100, admissions: 275, transfers: 1190, services: 319, diagnoses_icd: 4506,
      procedures_icd: 722, drgcodes: 454, d_icd_diagnoses: 109775, d_icd_procedures: 85257, d_labitems: 1622,
      labevents: 107727, microbiologyevents: 2899, omr: 2964, prescriptions: 18087, poe: 45154,
      emar: 35835, d_items: 4014, icustays: 140, chartevents: 668862, inputevents: 20404,
      outputevents: 9362, procedureevents: 1468,
    }
