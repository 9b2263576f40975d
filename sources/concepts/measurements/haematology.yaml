# Blood count, differential and clotting.
category: lab
fluid: Blood
concepts:
  haemoglobin:
    unit: g/dL
    plausible: [1.5, 25]
    summarised: true
    mimic: {51222: Hemoglobin}
    eicu: [Hgb]
    vitaldb: [hb, preop_hb]
  haematocrit:
    unit: '%'
    plausible: [5, 75]
    summarised: true
    mimic: {51221: Hematocrit}
    eicu: [Hct]
    vitaldb: [hct]
  red_cells:
    unit: m/uL
    plausible: [0.3, 10]
    mimic: {51279: Red Blood Cells}
    eicu: [RBC]
    recorded_in: {RBC: {units: [M/mcL]}}
  mcv:
    unit: fL
    plausible: [40, 160]
    mimic: {51250: MCV}
    eicu: [MCV]
  mch:
    unit: pg
    plausible: [10, 60]
    mimic: {51248: MCH}
    eicu: [MCH]
  mchc:
    unit: g/dL
    plausible: [20, 45]
    mimic: {51249: MCHC}
    eicu: [MCHC]
    recorded_in: {51249: {units: [g/dL, '%']}}
  rdw:
    unit: '%'
    plausible: [8, 45]
    summarised: true
    mimic: {51277: RDW}
    eicu: [RDW]
  rdw_sd:
    unit: fL
    plausible: [20, 150]
    mimic: {52172: RDW-SD}
  reticulocytes:
    unit: '%'
    plausible: [0, 70]
    mimic: {51283: 'Reticulocyte Count, Automated'}
    eicu: [reticulocyte count]
  reticulocyte_count:
    unit: m/uL
    plausible: [0, 2]
    mimic: {51282: 'Reticulocyte Count, Absolute'}
  nucleated_red_cells:
    unit: '%'
    plausible: [0, 2000]
    mimic: {51257: Nucleated Red Cells}
  platelets:
    unit: K/uL
    plausible: [1, 3000]
    summarised: true
    mimic: {51265: Platelet Count}
    eicu: [platelets x 1000]
    vitaldb: [plt, preop_plt]
  mean_platelet_volume:
    unit: fL
    plausible: [3, 25]
    eicu: [MPV]
  white_cells:
    unit: K/uL
    plausible: [0, 900]
    summarised: true
    mimic: {51301: White Blood Cells}
    eicu: [WBC x 1000]
    vitaldb: [wbc]
  neutrophils:
    unit: '%'
    plausible: [0, 100]
    mimic: {51256: Neutrophils}
    eicu: [-polys]
  lymphocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51244: Lymphocytes}
    eicu: [-lymphs]
  monocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51254: Monocytes}
    eicu: [-monos]
  eosinophils:
    unit: '%'
    plausible: [0, 100]
    mimic: {51200: Eosinophils}
    eicu: [-eos]
  basophils:
    unit: '%'
    plausible: [0, 100]
    mimic: {51146: Basophils}
    eicu: [-basos]
  bands:
    unit: '%'
    plausible: [0, 100]
    mimic: {51144: Bands}
    eicu: [-bands]
  atypical_lymphocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51143: Atypical Lymphocytes}
  immature_granulocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {52135: Immature Granulocytes}
  metamyelocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51251: Metamyelocytes}
  myelocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51255: Myelocytes}
  promyelocytes:
    unit: '%'
    plausible: [0, 100]
    mimic: {51269: Promyelocytes}
  blasts:
    unit: '%'
    plausible: [0, 100]
    mimic: {51148: Blasts}
  neutrophil_count:
    unit: K/uL
    plausible: [0, 500]
    mimic: {52075: Absolute Neutrophil Count}
  lymphocyte_count:
    unit: K/uL
    plausible: [0, 900]
    mimic: {51133: Absolute Lymphocyte Count}
  monocyte_count:
    unit: K/uL
    plausible: [0, 300]
    mimic: {52074: Absolute Monocyte Count}
  eosinophil_count:
    unit: K/uL
    plausible: [0, 200]
    mimic: {52073: Absolute Eosinophil Count}
  basophil_count:
    unit: K/uL
    plausible: [0, 100]
    mimic: {52069: Absolute Basophil Count}
  inr:
    unit: ratio
    plausible: [0.5, 30]
    summarised: true
    mimic: {51237: INR(PT)}
    eicu: [PT - INR]
    vitaldb: [ptinr]
  prothrombin_time:
    unit: sec
    plausible: [5, 200]
    mimic: {51274: PT}
    eicu: [PT]
    vitaldb: [ptsec]
  prothrombin_activity:
    unit: '%'
    plausible: [1, 250]
    vitaldb: [pt%, preop_pt]
  aptt:
    unit: sec
    plausible: [10, 400]
    summarised: true
    mimic: {51275: PTT}
    eicu: [PTT]
    vitaldb: [aptt, preop_aptt]
  fibrinogen:
    unit: mg/dL
    plausible: [10, 2000]
    mimic: {51214: 'Fibrinogen, Functional'}
    eicu: [fibrinogen]
    vitaldb: [fib]
  d_dimer:
    unit: ng/mL
    plausible: [0, 200000]
    mimic: {50915: D-Dimer}
    recorded_in: {50915: {units: [ng/mL, ng/mL FEU]}}
