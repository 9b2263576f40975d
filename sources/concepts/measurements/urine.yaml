# Urine chemistry and microscopy.
category: lab
fluid: Urine
concepts:
  urine_creatinine:
    unit: mg/dL
    plausible: [0, 1500]
    mimic: {51082: 'Creatinine, Urine'}
    eicu: [urinary creatinine]
  urine_urea_nitrogen:
    unit: mg/dL
    plausible: [0, 4000]
    mimic: {51104: 'Urea Nitrogen, Urine'}
  urine_sodium:
    unit: mEq/L
    plausible: [0, 400]
    mimic: {51100: 'Sodium, Urine'}
    eicu: [urinary sodium]
  urine_potassium:
    unit: mEq/L
    plausible: [0, 300]
    mimic: {51097: 'Potassium, Urine'}
  urine_chloride:
    unit: mEq/L
    plausible: [0, 400]
    mimic: {51078: 'Chloride, Urine'}
  urine_osmolality:
    unit: mOsm/kg
    plausible: [20, 1600]
    mimic: {51093: 'Osmolality, Urine'}
    eicu: [urinary osmolality]
    recorded_in: {urinary osmolality: {units: [mOsm/L]}}
  urine_albumin:
    unit: mg/dL
    plausible: [0, 5000]
    mimic: {51069: 'Albumin, Urine'}
  urine_albumin_creatinine_ratio:
    unit: mg/g
    plausible: [0, 50000]
    mimic: {51070: 'Albumin/Creatinine, Urine'}
  urine_total_protein:
    unit: mg/dL
    plausible: [0, 10000]
    mimic: {51102: 'Total Protein, Urine'}
  urine_protein_creatinine_ratio:
    unit: ratio
    plausible: [0, 200]
    mimic: {51099: Protein/Creatinine Ratio}
    recorded_in: {51099: {units: [ratio, mg/mg]}}
  urine_protein:
    unit: mg/dL
    plausible: [0, 2000]
    mimic: {51492: Protein}
  urine_glucose:
    unit: mg/dL
    plausible: [0, 5000]
    mimic: {51478: Glucose}
  urine_ketones:
    unit: mg/dL
    plausible: [0, 500]
    mimic: {51484: Ketone}
  urine_urobilinogen:
    unit: mg/dL
    plausible: [0, 20]
    mimic: {51514: Urobilinogen}
  urine_ph:
    unit: units
    plausible: [3, 10]
    mimic: {51491: pH}
  urine_specific_gravity:
    unit: ratio
    plausible: [1, 1.1]
    mimic: {51498: Specific Gravity}
    eicu: [urinary specific gravity]
  urine_red_cells:
    unit: '#/hpf'
    plausible: [0, 5000]
    mimic: {51493: RBC}
  urine_white_cells:
    unit: '#/hpf'
    plausible: [0, 5000]
    mimic: {51516: WBC}
    eicu: [WBC's in urine]
  urine_epithelial_cells:
    unit: '#/hpf'
    plausible: [0, 1000]
    mimic: {51476: Epithelial Cells}
  urine_hyaline_casts:
    unit: '#/lpf'
    plausible: [0, 1000]
    mimic: {51482: Hyaline Casts}
  urine_granular_casts:
    unit: '#/lpf'
    plausible: [0, 1000]
    mimic: {51479: Granular Casts}
