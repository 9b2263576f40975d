# Cardiac markers, lipids and hormones. Troponins T and I are different tests, as are BNP and NT-proBNP.
category: lab
fluid: Blood
concepts:
  troponin_t:
    unit: ng/mL
    plausible: [0, 100]
    summarised: true
    mimic: {51003: Troponin T}
    eicu: [troponin - T]
  troponin_i:
    unit: ng/mL
    plausible: [0, 1000]
    mimic: {51002: Troponin I}
    eicu: [troponin - I]
  nt_probnp:
    unit: pg/mL
    plausible: [0, 200000]
    mimic: {50963: NTproBNP}
  bnp:
    unit: pg/mL
    plausible: [0, 100000]
    eicu: [BNP]
  creatine_kinase:
    unit: IU/L
    plausible: [0, 1000000]
    mimic: {50910: Creatine Kinase (CK)}
    eicu: [CPK]
  ck_mb:
    unit: ng/mL
    plausible: [0, 2000]
    mimic: {50911: 'Creatine Kinase, MB Isoenzyme'}
    eicu: [CPK-MB]
  ck_mb_index:
    unit: '%'
    plausible: [0, 100]
    mimic: {50908: CK-MB Index}
    eicu: [CPK-MB INDEX]
  cholesterol:
    unit: mg/dL
    plausible: [10, 2000]
    mimic: {50907: 'Cholesterol, Total'}
    eicu: [total cholesterol]
  hdl:
    unit: mg/dL
    plausible: [1, 300]
    mimic: {50904: 'Cholesterol, HDL'}
    eicu: [HDL]
  ldl:
    unit: mg/dL
    plausible: [0, 1000]
    mimic: {50905: 'Cholesterol, LDL, Calculated', 50906: 'Cholesterol, LDL, Measured'}
    eicu: [LDL]
  cholesterol_ratio:
    unit: ratio
    plausible: [0.5, 100]
    mimic: {50903: Cholesterol Ratio (Total/HDL)}
  triglycerides:
    unit: mg/dL
    plausible: [5, 20000]
    mimic: {51000: Triglycerides}
    eicu: [triglycerides]
  hba1c:
    unit: '%'
    plausible: [2, 25]
    mimic: {50852: '% Hemoglobin A1c'}
  average_glucose:
    unit: mg/dL
    plausible: [20, 700]
    mimic: {51613: eAG}
  tsh:
    unit: uIU/mL
    plausible: [0, 1000]
    mimic: {50993: Thyroid Stimulating Hormone}
    eicu: [TSH]
  thyroxine:
    unit: ug/dL
    plausible: [0, 50]
    mimic: {50994: Thyroxine (T4)}
    eicu: [T4]
  free_thyroxine:
    unit: ng/dL
    plausible: [0, 15]
    mimic: {50995: 'Thyroxine (T4), Free'}
    eicu: [free T4]
  triiodothyronine:
    unit: ng/dL
    plausible: [0, 1000]
    mimic: {51001: Triiodothyronine (T3)}
    eicu: [T3]
  parathyroid_hormone:
    unit: pg/mL
    plausible: [0, 10000]
    mimic: {50965: Parathyroid Hormone}
  cortisol:
    unit: ug/dL
    plausible: [0, 500]
    mimic: {50909: Cortisol}
    eicu: [cortisol]
  hcg:
    unit: mIU/mL
    plausible: [0, 3000000]
    mimic: {50946: Human Chorionic Gonadotropin}
