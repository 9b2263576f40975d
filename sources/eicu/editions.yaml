editions:
  # From eicu-code's build-db/duckdb/duckdb_checks.sql, which still calls itself the check of version 1.2.
  "2.0":
    rows: {
      patient: 200859, admissiondx: 626858, admissiondrug: 874920, pasthistory: 1149180, diagnosis: 2710672,
      treatment: 3688745, lab: 39132531, medication: 7301853, infusiondrug: 4803719, intakeoutput: 12030289,
      respiratorycare: 865381, nursecharting: 151604232, vitalaperiodic: 25075074, vitalperiodic: 146671642,
      apacheapsvar: 171177, apachepatientresult: 297064, microlab: 16996,
    }
  # Counted in files that match the demo's SHA256SUMS.txt, apart from lab, whose count is as others report it.
  demo 2.0.1:
    rows: {
      patient: 2520, admissiondx: 7578, admissiondrug: 7417, pasthistory: 12109, diagnosis: 24978,
      treatment: 38290, lab: 434660, microlab: 342, medication: 75604, infusiondrug: 38256, intakeoutput: 100466,
      respiratorycare: 5436, vitalaperiodic: 274088, apacheapsvar: 2205, apachepatientresult: 3676,
    }
