# Urine chemistry and microscopy.
category: lab
fluid: Urine
concepts:
  urine_creatinine:
    unit: mg/dL
    plausible: [0, 1500]
  urine_urea_nitrogen:
    unit: mg/dL
    plausible: [0, 4000]
  urine_sodium:
    unit: mEq/L
    plausible: [0, 400]
  urine_potassium:
    unit: mEq/L
    plausible: [0, 300]
  urine_chloride:
    unit: mEq/L
    plausible: [0, 400]
  urine_osmolality:
    unit: mOsm/kg
    plausible: [20, 1600]
  urine_albumin:
    unit: mg/dL
    plausible: [0, 5000]
  urine_albumin_creatinine_ratio:
    unit: mg/g
    plausible: [0, 50000]
  urine_total_protein:
    unit: mg/dL
    plausible: [0, 10000]
  urine_protein_creatinine_ratio:
    unit: ratio
    plausible: [0, 200]
  urine_protein:
    unit: mg/dL
    plausible: [0, 2000]
  urine_glucose:
    unit: mg/dL
    plausible: [0, 5000]
  urine_ketones:
    unit: mg/dL
    plausible: [0, 500]
  urine_urobilinogen:
    unit: mg/dL
    plausible: [0, 20]
  urine_ph:
    unit: units
    plausible: [3, 10]
  urine_specific_gravity:
    unit: ratio
    plausible: [1, 1.1]
  urine_red_cells:
    unit: '#/hpf'
    plausible: [0, 5000]
  urine_white_cells:
    unit: '#/hpf'
    plausible: [0, 5000]
  urine_epithelial_cells:
    unit: '#/hpf'
    plausible: [0, 1000]
  urine_hyaline_casts:
    unit: '#/lpf'
    plausible: [0, 1000]
  urine_granular_casts:
    unit: '#/lpf'
    plausible: [0, 1000]
