# Blood count, differential and clotting.
category: lab
fluid: Blood
concepts:
  haemoglobin:
    unit: g/dL
    plausible: [1.5, 25]
    summarised: true
  haematocrit:
    unit: '%'
    plausible: [5, 75]
    summarised: true
  red_cells:
    unit: m/uL
    plausible: [0.3, 10]
  mcv:
    unit: fL
    plausible: [40, 160]
  mch:
    unit: pg
    plausible: [10, 60]
  mchc:
    unit: g/dL
    plausible: [20, 45]
  rdw:
    unit: '%'
    plausible: [8, 45]
    summarised: true
  rdw_sd:
    unit: fL
    plausible: [20, 150]
  reticulocytes:
    unit: '%'
    plausible: [0, 70]
  reticulocyte_count:
    unit: m/uL
    plausible: [0, 2]
  nucleated_red_cells:
    unit: '%'
    plausible: [0, 2000]
  platelets:
    unit: K/uL
    plausible: [1, 3000]
    summarised: true
  mean_platelet_volume:
    unit: fL
    plausible: [3, 25]
  white_cells:
    unit: K/uL
    plausible: [0, 900]
    summarised: true
  neutrophils:
    unit: '%'
    plausible: [0, 100]
  lymphocytes:
    unit: '%'
    plausible: [0, 100]
  monocytes:
    unit: '%'
    plausible: [0, 100]
  eosinophils:
    unit: '%'
    plausible: [0, 100]
  basophils:
    unit: '%'
    plausible: [0, 100]
  bands:
    unit: '%'
    plausible: [0, 100]
  atypical_lymphocytes:
    unit: '%'
    plausible: [0, 100]
  immature_granulocytes:
    unit: '%'
    plausible: [0, 100]
  metamyelocytes:
    unit: '%'
    plausible: [0, 100]
  myelocytes:
    unit: '%'
    plausible: [0, 100]
  promyelocytes:
    unit: '%'
    plausible: [0, 100]
  blasts:
    unit: '%'
    plausible: [0, 100]
  neutrophil_count:
    unit: K/uL
    plausible: [0, 500]
  lymphocyte_count:
    unit: K/uL
    plausible: [0, 900]
  monocyte_count:
    unit: K/uL
    plausible: [0, 300]
  eosinophil_count:
    unit: K/uL
    plausible: [0, 200]
  basophil_count:
    unit: K/uL
    plausible: [0, 100]
  inr:
    unit: ratio
    plausible: [0.5, 30]
    summarised: true
  prothrombin_time:
    unit: sec
    plausible: [5, 200]
  prothrombin_activity:
    unit: '%'
    plausible: [1, 250]
  aptt:
    unit: sec
    plausible: [10, 400]
    summarised: true
  fibrinogen:
    unit: mg/dL
    plausible: [10, 2000]
  d_dimer:
    unit: ng/mL
    plausible: [0, 200000]
