# Cardiac markers, lipids and hormones. Troponins T and I are different tests, as are BNP and NT-proBNP.
category: lab
fluid: Blood
concepts:
  troponin_t:
    unit: ng/mL
    plausible: [0, 100]
    summarised: true
  troponin_i:
    unit: ng/mL
    plausible: [0, 1000]
  nt_probnp:
    unit: pg/mL
    plausible: [0, 200000]
  bnp:
    unit: pg/mL
    plausible: [0, 100000]
  creatine_kinase:
    unit: IU/L
    plausible: [0, 1000000]
  ck_mb:
    unit: ng/mL
    plausible: [0, 2000]
  ck_mb_index:
    unit: '%'
    plausible: [0, 100]
  cholesterol:
    unit: mg/dL
    plausible: [10, 2000]
  hdl:
    unit: mg/dL
    plausible: [1, 300]
  ldl:
    unit: mg/dL
    plausible: [0, 1000]
  cholesterol_ratio:
    unit: ratio
    plausible: [0.5, 100]
  triglycerides:
    unit: mg/dL
    plausible: [5, 20000]
  hba1c:
    unit: '%'
    plausible: [2, 25]
  average_glucose:
    unit: mg/dL
    plausible: [20, 700]
  tsh:
    unit: uIU/mL
    plausible: [0, 1000]
  thyroxine:
    unit: ug/dL
    plausible: [0, 50]
  free_thyroxine:
    unit: ng/dL
    plausible: [0, 15]
  triiodothyronine:
    unit: ng/dL
    plausible: [0, 1000]
  parathyroid_hormone:
    unit: pg/mL
    plausible: [0, 10000]
  cortisol:
    unit: ug/dL
    plausible: [0, 500]
  hcg:
    unit: mIU/mL
    plausible: [0, 3000000]
