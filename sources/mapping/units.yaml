# Units that a user's results may come in, model-labelled. A factor, or [factor, offset], gives the concept's unit.

# Other spellings, compared without regard to case. "" lets the unit be blank, where no other is in use.
spellings:
  "%": ["", percent]
  ratio: ["", INR, "1"]
  points: ["", score]
  class: [""]
  units: ["", pH]
  bpm: ["", /min, 1/min, beats/min]
  insp/min: ["", /min, 1/min, breaths/min]
  sec: ["", s]
  kg/m2: ["", kg/m^2]
  mmHg: ["mm[Hg]"]
  IU/L: [U/I]
  K/uL: [10^9/L, x10^9/L, 10*9/L, 10E9/L, x10E9/L, 10^3/uL, x10^3/uL, 10*3/uL, /nL, Gpt/L]
  m/uL: [10^12/L, x10^12/L, 10*12/L, 10^6/uL, 10*6/uL, /pL, Tpt/L]
  "°C": [C, degC, Cel, Celsius]
  "°F": [F, degF, "[degF]", Fahrenheit]
  mL/min/1.73m2: [mL/min/1.73 m2]
  mm/hr: [mm/h]
  in: [inch, inches]

# These are kept in %, but often come as counts of cells, so their unit may not be blank.
never_blank: [neutrophils, lymphocytes, monocytes, eosinophils, basophils, immature_granulocytes, reticulocytes]

# For any concept that is kept in this unit.
any:
  g/dL: {g/L: 0.1}
  mg/dL: {g/L: 100, mg/L: 0.1}
  mg/L: {mg/dL: 10}
  ng/mL: {ug/L: 1, ng/L: 0.001, pg/mL: 0.001}
  pg/mL: {ng/L: 1}
  ug/mL: {mg/L: 1}
  IU/L: {ukat/L: 60}
  uIU/mL: {mIU/L: 1, mU/L: 1}
  mmHg: {kPa: 7.50062}
  "°C": {"°F": [0.5555556, -17.777778]}
  cm: {m: 100, in: 2.54}
  kg: {lb: 0.45359237}

# By molar mass. Urea in mmol/L is taken as its nitrogen.
concepts:
  creatinine: &creatinine {umol/L: 0.01131222}
  gas_creatinine: *creatinine
  urea_nitrogen: {mmol/L: 2.8014, mg/dL of urea: 0.4665}
  glucose: &glucose {mmol/L: 18.016}
  bedside_glucose: *glucose
  gas_glucose: *glucose
  calcium: {mmol/L: 4.008}
  ionised_calcium: {mg/dL: 0.2495}
  magnesium: {mmol/L: 2.4305}
  phosphate: {mmol/L: 3.097}
  uric_acid: {umol/L: 0.01681, mmol/L: 16.81}
  bilirubin: &bilirubin {umol/L: 0.05847}
  direct_bilirubin: *bilirubin
  indirect_bilirubin: *bilirubin
  lactate: {mg/dL: 0.111}
  iron: {umol/L: 5.585}
  haemoglobin: &haemoglobin {mmol/L: 1.611}
  gas_haemoglobin: *haemoglobin
  haematocrit: {L/L: 100}
  mchc: {"%": 1}
  platelets: &counted {G/L: 1}
  white_cells: *counted
  cholesterol: &cholesterol {mmol/L: 38.67}
  hdl: *cholesterol
  ldl: *cholesterol
  triglycerides: {mmol/L: 88.57}
  hba1c: {mmol/mol: [0.09148, 2.152]}
