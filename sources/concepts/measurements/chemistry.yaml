# Blood chemistry: electrolytes, kidney, liver, pancreas and nutrition.
category: lab
fluid: Blood
concepts:
  creatinine:
    unit: mg/dL
    plausible: [0.1, 30]
    summarised: true
  urea_nitrogen:
    unit: mg/dL
    plausible: [1, 300]
    summarised: true
  reported_gfr:
    unit: mL/min/1.73m2
    plausible: [0, 400]
  creatinine_clearance:
    unit: mL/min
    plausible: [0, 500]
  sodium:
    unit: mEq/L
    plausible: [90, 190]
    summarised: true
  potassium:
    unit: mEq/L
    plausible: [1, 12]
    summarised: true
  chloride:
    unit: mEq/L
    plausible: [50, 160]
    summarised: true
  bicarbonate:
    unit: mEq/L
    plausible: [2, 70]
    summarised: true
  anion_gap:
    unit: mEq/L
    plausible: [-10, 70]
    summarised: true
  glucose:
    unit: mg/dL
    plausible: [5, 2500]
    summarised: true
  bedside_glucose:
    unit: mg/dL
    plausible: [5, 2500]
  calcium:
    unit: mg/dL
    plausible: [2, 25]
    summarised: true
  magnesium:
    unit: mg/dL
    plausible: [0.2, 15]
    summarised: true
  phosphate:
    unit: mg/dL
    plausible: [0.1, 30]
    summarised: true
  osmolality:
    unit: mOsm/kg
    plausible: [180, 500]
  uric_acid:
    unit: mg/dL
    plausible: [0, 40]
  albumin:
    unit: g/dL
    plausible: [0.5, 7]
    summarised: true
  prealbumin:
    unit: mg/dL
    plausible: [0, 100]
  total_protein:
    unit: g/dL
    plausible: [1, 16]
  globulin:
    unit: g/dL
    plausible: [0, 14]
  bilirubin:
    unit: mg/dL
    plausible: [0, 90]
    summarised: true
  direct_bilirubin:
    unit: mg/dL
    plausible: [0, 70]
  indirect_bilirubin:
    unit: mg/dL
    plausible: [0, 50]
  alt:
    unit: IU/L
    plausible: [0, 30000]
    summarised: true
  ast:
    unit: IU/L
    plausible: [0, 50000]
    summarised: true
  alkaline_phosphatase:
    unit: IU/L
    plausible: [0, 10000]
    summarised: true
  ggt:
    unit: IU/L
    plausible: [0, 10000]
  ldh:
    unit: IU/L
    plausible: [0, 50000]
  ammonia:
    unit: umol/L
    plausible: [0, 2000]
  amylase:
    unit: IU/L
    plausible: [0, 30000]
  lipase:
    unit: IU/L
    plausible: [0, 100000]
  iron:
    unit: ug/dL
    plausible: [0, 1500]
  iron_binding_capacity:
    unit: ug/dL
    plausible: [0, 1500]
  transferrin:
    unit: mg/dL
    plausible: [0, 1000]
  ferritin:
    unit: ng/mL
    plausible: [0, 500000]
  haptoglobin:
    unit: mg/dL
    plausible: [0, 1500]
  folate:
    unit: ng/mL
    plausible: [0, 100]
  vitamin_b12:
    unit: pg/mL
    plausible: [0, 10000]
  vitamin_d:
    unit: ng/mL
    plausible: [0, 400]
