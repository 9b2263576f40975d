operations:
  file: theatre.csv
  columns: {patient_id: MRN, operation_id: Case No, operation: Procedure, started_at: Into theatre, ended_at: Op End,
    admitted_at: Admitted, discharged_at: Discharged, sex: Gender, emergency: Urgency, died_at: Date of death}
  findings: {DM: diabetes}
measurements:
  file: labs.csv
  columns: {patient_id: MRN, name: Test, value: Result, unit: Units, time: Collected}
medications:
  file: drugs.csv
  columns: {patient_id: MRN, name: Drug, time: Given}
diagnoses:
  file: icd.csv
  columns: {patient_id: MRN, code: ICD code, recorded_at: Coded at}
tests: {CREA: creatinine, HGB: haemoglobin, VITD3: ignore}
drugs: {Beloc: metoprolol}
procedures: {Lap chole: cholecystectomy}
sex: {W: F}
