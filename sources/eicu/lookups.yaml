# eICU's chronic history: each condition and the parts of `pasthistorypath` that mean it. Model-labelled.
# What could have happened during the stay itself (an embolism, respiratory failure, a recent infarct) is not here.
history_paths:
  columns: [condition, part]
  rows:
    hypertension: [Hypertension Requiring Treatment/]
    angina: [/Angina/]
    coronary_revascularisation: [
      CABG - date unknown, CABG - remote, CABG - within 2, CABG - within 5,
      intervention - date unknown, intervention - remote, intervention - within 2, intervention - within 5,
    ]
    infarction: [MI - date unknown, MI - remote, MI - within 2 years, MI - within 5 years, Myocardial Infarction/multiple]
    heart_failure: [/Congestive Heart Failure/]
    atrial_fibrillation: [atrial fibrillation - chronic]
    valve_disease: [Valve disease/AR, Valve disease/AS, Valve disease/MR, Valve disease/MS, Valve disease/TR]
    peripheral_vascular: [/Peripheral Vascular Disease/]
    stroke: [stroke - date unknown, stroke - remote, stroke - within 2, stroke - within 5, Strokes/multiple, /TIA(s)/]
    dementia: [/Dementia/]
    copd: [/COPD/]
    other_chronic_lung: [/Asthma/, /Restrictive Disease/, /Home Oxygen/]
    rheumatic: [/Rheumatic/]
    peptic_ulcer: [/Peptic Ulcer Disease/]
    cirrhosis: [/Cirrhosis/]
    portal_hypertension: [Cirrhosis/UGI bleeding, Cirrhosis/varices, Cirrhosis/encephalopathy, Cirrhosis/coma]
    diabetes: [Insulin Dependent Diabetes/]
    insulin_dependence: [/Insulin Dependent Diabetes/]
    chronic_kidney_disease: [/Renal Insufficiency/, /Renal Failure/, /s/p Renal Transplant/]
    dialysis: [renal failure - hemodialysis, renal failure - peritoneal dialysis]
    cancer: [/Cancer-Primary Site/, /Hematologic Malignancy/]
    metastasis: [/Metastases/]
    aids: [/AIDS/]

# Regular expressions on diagnosisstring for each complication. Model-labelled.
acute_patterns:
  columns: [outcome, acute]
  rows:
    aki: ['acute renal failure']
    sepsis: ['\|(sepsis|septic shock)(\||$)']
    cardiac: ['\|(cardiac arrest\|cardiac arrest|acute myocardial infarction|cardiogenic shock)']
    respiratory_failure: ['\|(acute (on chronic )?respiratory failure|ventilatory failure|ARDS|respiratory arrest)']
    vte: ['\|(pulmonary embolism|DVT)(\||$)']
    delirium: ['\|delirium(\||$)']
    arrhythmia: ['\|arrhythmias\|(atrial (fibrillation|flutter)|SVT|ventricular (fibrillation|tachycardia))']
    heart_failure: ['\|(congestive heart failure|acute pulmonary edema)']

# Those on that or on pasthistorypath for a lasting condition that rules it out.
chronic_patterns:
  columns: [outcome, chronic]
  rows:
    aki: ['ESRD|renal failure - (hemo|peritoneal )dialysis']
    arrhythmia: ['/Arrhythmias/(atrial fibrillation|SVT|ventricular (fibrillation|tachycardia))']
