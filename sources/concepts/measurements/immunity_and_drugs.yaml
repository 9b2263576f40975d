# Inflammation, immunity, tumour markers and drug levels.
category: lab
fluid: Blood
concepts:
  crp:
    unit: mg/L
    plausible: [0, 800]
    summarised: true
  esr:
    unit: mm/hr
    plausible: [0, 200]
  complement_c3:
    unit: mg/dL
    plausible: [0, 500]
  complement_c4:
    unit: mg/dL
    plausible: [0, 200]
  immunoglobulin_a:
    unit: mg/dL
    plausible: [0, 15000]
  immunoglobulin_g:
    unit: mg/dL
    plausible: [0, 20000]
  immunoglobulin_m:
    unit: mg/dL
    plausible: [0, 15000]
  rheumatoid_factor:
    unit: IU/mL
    plausible: [0, 20000]
  free_kappa:
    unit: mg/L
    plausible: [0, 100000]
  free_lambda:
    unit: mg/L
    plausible: [0, 100000]
  beta_2_microglobulin:
    unit: mg/L
    plausible: [0, 200]
  cd3_count:
    unit: '#/uL'
    plausible: [0, 50000]
  cd4_count:
    unit: '#/uL'
    plausible: [0, 20000]
  cd8_count:
    unit: '#/uL'
    plausible: [0, 20000]
  cd4_cd8_ratio:
    unit: ratio
    plausible: [0, 100]
  alpha_fetoprotein:
    unit: ng/mL
    plausible: [0, 5000000]
  ca_125:
    unit: U/mL
    plausible: [0, 200000]
  cea:
    unit: ng/mL
    plausible: [0, 200000]
  psa:
    unit: ng/mL
    plausible: [0, 20000]
  vancomycin_level:
    unit: ug/mL
    plausible: [0, 200]
  gentamicin_level:
    unit: ug/mL
    plausible: [0, 50]
  tobramycin_level:
    unit: ug/mL
    plausible: [0, 80]
  digoxin_level:
    unit: ng/mL
    plausible: [0, 30]
  phenytoin_level:
    unit: ug/mL
    plausible: [0, 100]
  carbamazepine_level:
    unit: ug/mL
    plausible: [0, 80]
  tacrolimus_level:
    unit: ng/mL
    plausible: [0, 150]
  paracetamol_level:
    unit: ug/mL
    plausible: [0, 1500]
  salicylate_level:
    unit: mg/dL
    plausible: [0, 200]
  ethanol_level:
    unit: mg/dL
    plausible: [0, 1000]
