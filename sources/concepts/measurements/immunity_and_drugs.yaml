# Inflammation, immunity, tumour markers and drug levels.
category: lab
fluid: Blood
concepts:
  crp:
    unit: mg/L
    plausible: [0, 800]
    summarised: true
    mimic: {50889: C-Reactive Protein}
    eicu: [CRP, CRP-hs]
    vitaldb: [crp]
    recorded_in: {CRP: {units: [mg/dL], scale: 10}, crp: {units: [mg/dL], scale: 10}}
  esr:
    unit: mm/hr
    plausible: [0, 200]
    mimic: {51288: Sedimentation Rate}
    eicu: [ESR]
    vitaldb: [esr]
  complement_c3:
    unit: mg/dL
    plausible: [0, 500]
    mimic: {50890: C3}
  complement_c4:
    unit: mg/dL
    plausible: [0, 200]
    mimic: {50891: C4}
  immunoglobulin_a:
    unit: mg/dL
    plausible: [0, 15000]
    mimic: {50949: Immunoglobulin A}
  immunoglobulin_g:
    unit: mg/dL
    plausible: [0, 20000]
    mimic: {50950: Immunoglobulin G}
  immunoglobulin_m:
    unit: mg/dL
    plausible: [0, 15000]
    mimic: {50951: Immunoglobulin M}
  rheumatoid_factor:
    unit: IU/mL
    plausible: [0, 20000]
    mimic: {50980: Rheumatoid Factor}
  free_kappa:
    unit: mg/L
    plausible: [0, 100000]
    mimic: {51625: Free Kappa}
  free_lambda:
    unit: mg/L
    plausible: [0, 100000]
    mimic: {51627: Free Lambda}
  beta_2_microglobulin:
    unit: mg/L
    plausible: [0, 200]
    mimic: {50881: Beta-2 Microglobulin}
  cd3_count:
    unit: '#/uL'
    plausible: [0, 50000]
    mimic: {51130: Absolute CD3 Count}
  cd4_count:
    unit: '#/uL'
    plausible: [0, 20000]
    mimic: {51131: Absolute CD4 Count}
  cd8_count:
    unit: '#/uL'
    plausible: [0, 20000]
    mimic: {51132: Absolute CD8 Count}
  cd4_cd8_ratio:
    unit: ratio
    plausible: [0, 100]
    mimic: {51181: CD4/CD8 Ratio}
  alpha_fetoprotein:
    unit: ng/mL
    plausible: [0, 5000000]
    mimic: {50864: Alpha-Fetoprotein}
  ca_125:
    unit: U/mL
    plausible: [0, 200000]
    mimic: {50892: CA-125}
  cea:
    unit: ng/mL
    plausible: [0, 200000]
    mimic: {50900: Carcinoembyronic Antigen (CEA)}
  psa:
    unit: ng/mL
    plausible: [0, 20000]
    mimic: {50974: Prostate Specific Antigen}
  vancomycin_level:
    unit: ug/mL
    plausible: [0, 200]
    mimic: {51009: Vancomycin}
    eicu: [Vancomycin - random, Vancomycin - trough]
  gentamicin_level:
    unit: ug/mL
    plausible: [0, 50]
    mimic: {50929: Gentamicin}
    eicu: [Gentamicin - random]
  tobramycin_level:
    unit: ug/mL
    plausible: [0, 80]
    mimic: {50997: Tobramycin}
  digoxin_level:
    unit: ng/mL
    plausible: [0, 30]
    mimic: {50917: Digoxin}
    eicu: [Digoxin]
  phenytoin_level:
    unit: ug/mL
    plausible: [0, 100]
    mimic: {50967: Phenytoin}
    eicu: [Phenytoin]
  carbamazepine_level:
    unit: ug/mL
    plausible: [0, 80]
    mimic: {50899: Carbamazepine}
  tacrolimus_level:
    unit: ng/mL
    plausible: [0, 150]
    mimic: {50986: tacroFK}
    eicu: [Tacrolimus-FK506]
  paracetamol_level:
    unit: ug/mL
    plausible: [0, 1500]
    mimic: {50856: Acetaminophen}
    eicu: [Acetaminophen]
  salicylate_level:
    unit: mg/dL
    plausible: [0, 200]
    mimic: {50981: Salicylate}
    eicu: [salicylate]
  ethanol_level:
    unit: mg/dL
    plausible: [0, 1000]
    mimic: {50922: Ethanol}
    eicu: [ethanol]
