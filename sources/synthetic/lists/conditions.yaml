# Chronic conditions. A patient has one with log-odds `base` + `slope` x their lasting burden in `organ`.
# diagnosis: [ICD-9, ICD-10]; history: the end of eICU's pasthistorypath; drug: taken at home (see drugs.yaml).

- {condition: hypertension, organ: heart, base: 0, slope: 1.2, diagnosis: ["4019", I10], drug: lisinopril,
   history: Cardiovascular (R)/Hypertension Requiring Treatment/hypertension requiring treatment}
- {condition: chronic_heart_failure, organ: heart, base: -2.2, slope: 2, diagnosis: ["42822", I5022], drug: furosemide,
   history: Cardiovascular (R)/Congestive Heart Failure/CHF}
- {condition: old_infarction, organ: heart, base: -2.4, slope: 1.5, diagnosis: ["412", I252], drug: atorvastatin,
   history: Cardiovascular (R)/Myocardial Infarction/MI - date unknown}
- {condition: chronic_fibrillation, organ: heart, base: -2.8, slope: 1, diagnosis: ["42731", I482], drug: warfarin,
   history: Cardiovascular (R)/Arrhythmias/atrial fibrillation - chronic}
- {condition: copd, organ: lung, base: -2, slope: 2.2, diagnosis: ["496", J449], drug: albuterol,
   history: Pulmonary/COPD/COPD  - moderate}
- {condition: diabetes, organ: kidney, base: -1.4, slope: 1, diagnosis: ["25000", E119], drug: insulin,
   history: Endocrine (R)/Insulin Dependent Diabetes/insulin dependent diabetes}
- {condition: kidney_disease, organ: kidney, base: -2.6, slope: 2.6, diagnosis: ["5859", N189],
   history: Renal  (R)/Renal Insufficiency/renal insufficiency - creatinine 1-2}
- {condition: chronic_dialysis, organ: kidney, base: -5, slope: 2, diagnosis: ["5856", N186],
   history: Renal  (R)/Renal Failure/renal failure - hemodialysis}
- {condition: dementia, organ: frailty, base: -3.8, slope: 1.8, diagnosis: ["2900", F0390],
   history: Neurologic/Dementia/dementia}
- {condition: metastasis, organ: frailty, base: -3.4, slope: 1.4, diagnosis: ["1977", C787],
   history: Hematology/Oncology (R)/Cancer/Metastases/liver}
