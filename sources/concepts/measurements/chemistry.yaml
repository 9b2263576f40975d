# Blood chemistry: electrolytes, kidney, liver, pancreas and nutrition.
category: lab
fluid: Blood
concepts:
  creatinine:
    unit: mg/dL
    plausible: [0.1, 30]
    summarised: true
    mimic: {50912: Creatinine}
    eicu: [creatinine]
    vitaldb: [cr, preop_cr]
  urea_nitrogen:
    unit: mg/dL
    plausible: [1, 300]
    summarised: true
    mimic: {51006: Urea Nitrogen}
    eicu: [BUN]
    vitaldb: [bun, preop_bun]
  reported_gfr:
    unit: mL/min/1.73m2
    plausible: [0, 400]
    vitaldb: [gfr]
  creatinine_clearance:
    unit: mL/min
    plausible: [0, 500]
    vitaldb: [ccr]
  sodium:
    unit: mEq/L
    plausible: [90, 190]
    summarised: true
    mimic: {50983: Sodium}
    eicu: [sodium]
    vitaldb: [na, preop_na]
  potassium:
    unit: mEq/L
    plausible: [1, 12]
    summarised: true
    mimic: {50971: Potassium}
    eicu: [potassium]
    vitaldb: [k, preop_k]
  chloride:
    unit: mEq/L
    plausible: [50, 160]
    summarised: true
    mimic: {50902: Chloride}
    eicu: [chloride]
    vitaldb: [cl]
  bicarbonate:
    unit: mEq/L
    plausible: [2, 70]
    summarised: true
    mimic: {50882: Bicarbonate}
    eicu: [bicarbonate]
  anion_gap:
    unit: mEq/L
    plausible: [-10, 70]
    summarised: true
    mimic: {50868: Anion Gap}
    eicu: [anion gap]
  glucose:
    unit: mg/dL
    plausible: [5, 2500]
    summarised: true
    mimic: {50931: Glucose}
    eicu: [glucose]
    vitaldb: [gluc, preop_gluc]
  bedside_glucose:
    unit: mg/dL
    plausible: [5, 2500]
    eicu: [bedside glucose]
  calcium:
    unit: mg/dL
    plausible: [2, 25]
    summarised: true
    mimic: {50893: 'Calcium, Total'}
    eicu: [calcium]
  magnesium:
    unit: mg/dL
    plausible: [0.2, 15]
    summarised: true
    mimic: {50960: Magnesium}
    eicu: [magnesium]
  phosphate:
    unit: mg/dL
    plausible: [0.1, 30]
    summarised: true
    mimic: {50970: Phosphate}
    eicu: [phosphate]
  osmolality:
    unit: mOsm/kg
    plausible: [180, 500]
    mimic: {50964: 'Osmolality, Measured'}
    eicu: [serum osmolality]
    recorded_in: {serum osmolality: {units: [mOsm/kg H2O]}}
  uric_acid:
    unit: mg/dL
    plausible: [0, 40]
    mimic: {51007: Uric Acid}
    eicu: [uric acid]
  albumin:
    unit: g/dL
    plausible: [0.5, 7]
    summarised: true
    mimic: {50862: Albumin}
    eicu: [albumin]
    vitaldb: [alb, preop_alb]
  prealbumin:
    unit: mg/dL
    plausible: [0, 100]
    eicu: [prealbumin]
  total_protein:
    unit: g/dL
    plausible: [1, 16]
    mimic: {50976: 'Protein, Total'}
    eicu: [total protein]
    vitaldb: [tprot]
  globulin:
    unit: g/dL
    plausible: [0, 14]
    mimic: {50930: Globulin}
  bilirubin:
    unit: mg/dL
    plausible: [0, 90]
    summarised: true
    mimic: {50885: 'Bilirubin, Total'}
    eicu: [total bilirubin]
    vitaldb: [tbil]
  direct_bilirubin:
    unit: mg/dL
    plausible: [0, 70]
    mimic: {50883: 'Bilirubin, Direct'}
    eicu: [direct bilirubin]
  indirect_bilirubin:
    unit: mg/dL
    plausible: [0, 50]
    mimic: {50884: 'Bilirubin, Indirect'}
  alt:
    unit: IU/L
    plausible: [0, 30000]
    summarised: true
    mimic: {50861: Alanine Aminotransferase (ALT)}
    eicu: [ALT (SGPT)]
    vitaldb: [alt, preop_alt]
  ast:
    unit: IU/L
    plausible: [0, 50000]
    summarised: true
    mimic: {50878: Asparate Aminotransferase (AST)}
    eicu: [AST (SGOT)]
    vitaldb: [ast, preop_ast]
  alkaline_phosphatase:
    unit: IU/L
    plausible: [0, 10000]
    summarised: true
    mimic: {50863: Alkaline Phosphatase}
    eicu: [alkaline phos.]
  ggt:
    unit: IU/L
    plausible: [0, 10000]
    mimic: {50927: Gamma Glutamyltransferase}
  ldh:
    unit: IU/L
    plausible: [0, 50000]
    mimic: {50954: Lactate Dehydrogenase (LD)}
    eicu: [LDH]
  ammonia:
    unit: umol/L
    plausible: [0, 2000]
    mimic: {50866: Ammonia}
    eicu: [ammonia]
    vitaldb: [ammo]
    recorded_in: {ammonia: {units: [mcg/dL], scale: 0.587}, ammo: {units: [mcg/dL], scale: 0.587}}
  amylase:
    unit: IU/L
    plausible: [0, 30000]
    mimic: {50867: Amylase}
    eicu: [amylase]
  lipase:
    unit: IU/L
    plausible: [0, 100000]
    mimic: {50956: Lipase}
    eicu: [lipase]
  iron:
    unit: ug/dL
    plausible: [0, 1500]
    mimic: {50952: Iron}
    eicu: [Fe]
  iron_binding_capacity:
    unit: ug/dL
    plausible: [0, 1500]
    mimic: {50953: 'Iron Binding Capacity, Total'}
    eicu: [TIBC]
  transferrin:
    unit: mg/dL
    plausible: [0, 1000]
    mimic: {50998: Transferrin}
    eicu: [transferrin]
  ferritin:
    unit: ng/mL
    plausible: [0, 500000]
    mimic: {50924: Ferritin}
    eicu: [Ferritin]
  haptoglobin:
    unit: mg/dL
    plausible: [0, 1500]
    mimic: {50935: Haptoglobin}
    eicu: [haptoglobin]
  folate:
    unit: ng/mL
    plausible: [0, 100]
    mimic: {50925: Folate}
    eicu: [folate]
  vitamin_b12:
    unit: pg/mL
    plausible: [0, 10000]
    mimic: {51010: Vitamin B12}
    eicu: [Vitamin B12]
  vitamin_d:
    unit: ng/mL
    plausible: [0, 400]
    mimic: {50853: 25-OH Vitamin D}
