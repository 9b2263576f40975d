# Where MIMIC-IV keeps each concept: an itemid with its expected label, or a result name of the omr table.
items:
  # blood gas
  ph: {50820: pH}
  po2: {50821: pO2}
  pco2: {50818: pCO2}
  base_excess: {50802: Base Excess}
  lactate: {50813: Lactate, 52442: Lactate, 53154: Lactate}
  gas_bicarbonate: {50803: 'Calculated Bicarbonate, Whole Blood'}
  total_co2: {50804: Calculated Total CO2}
  oxygen_saturation: {50817: Oxygen Saturation}
  venous_ph: [50820 venous]
  venous_po2: [50821 venous]
  venous_pco2: [50818 venous]
  venous_oxygen_saturation: [50817 venous]
  alveolar_arterial_gradient: {50801: Alveolar-arterial Gradient}
  carboxyhaemoglobin: {50805: Carboxyhemoglobin}
  methaemoglobin: {50814: Methemoglobin}
  ionised_calcium: {50808: Free Calcium}
  gas_sodium: {50824: 'Sodium, Whole Blood'}
  gas_potassium: {50822: 'Potassium, Whole Blood'}
  gas_chloride: {50806: 'Chloride, Whole Blood'}
  gas_glucose: {50809: Glucose}
  gas_creatinine: {52024: 'Creatinine, Whole Blood'}
  gas_haemoglobin: {50811: Hemoglobin}
  gas_haematocrit: {50810: 'Hematocrit, Calculated'}
  gas_fio2: {50816: Oxygen}
  gas_peep: {50819: PEEP}
  gas_tidal_volume: {50826: Tidal Volume}
  gas_oxygen_flow: {50815: O2 Flow}
  gas_temperature: {50825: Temperature}
  # body
  height: {226730: Height (cm), 226707: Height, Height (Inches): null}
  weight: {226512: Admission Weight (Kg), 224639: Daily Weight, 226531: Admission Weight (lbs.), Weight (Lbs): null}
  bmi: {BMI (kg/m2): null}
  # chemistry
  creatinine: {50912: Creatinine, 52546: Creatinine}
  urea_nitrogen: {51006: Urea Nitrogen, 52647: Urea Nitrogen}
  sodium: {50983: Sodium, 52623: Sodium}
  potassium: {50971: Potassium, 52610: Potassium}
  chloride: {50902: Chloride, 52535: Chloride}
  bicarbonate: {50882: Bicarbonate}
  anion_gap: {50868: Anion Gap, 52500: Anion Gap}
  glucose: {50931: Glucose, 52569: Glucose}
  bedside_glucose: {225664: Glucose finger stick (range 70-100)}
  calcium: {50893: 'Calcium, Total'}
  magnesium: {50960: Magnesium}
  phosphate: {50970: Phosphate}
  osmolality: {50964: 'Osmolality, Measured'}
  uric_acid: {51007: Uric Acid}
  albumin: {50862: Albumin}
  total_protein: {50976: 'Protein, Total'}
  globulin: {50930: Globulin}
  bilirubin: {50885: 'Bilirubin, Total'}
  direct_bilirubin: {50883: 'Bilirubin, Direct'}
  indirect_bilirubin: {50884: 'Bilirubin, Indirect'}
  alt: {50861: Alanine Aminotransferase (ALT)}
  ast: {50878: Asparate Aminotransferase (AST)}
  alkaline_phosphatase: {50863: Alkaline Phosphatase}
  ggt: {50927: Gamma Glutamyltransferase}
  ldh: {50954: Lactate Dehydrogenase (LD)}
  ammonia: {50866: Ammonia}
  amylase: {50867: Amylase}
  lipase: {50956: Lipase}
  iron: {50952: Iron}
  iron_binding_capacity: {50953: 'Iron Binding Capacity, Total'}
  transferrin: {50998: Transferrin}
  ferritin: {50924: Ferritin}
  haptoglobin: {50935: Haptoglobin}
  folate: {50925: Folate}
  vitamin_b12: {51010: Vitamin B12}
  vitamin_d: {50853: 25-OH Vitamin D}
  # haematology
  haemoglobin: {51222: Hemoglobin}
  haematocrit: {51221: Hematocrit}
  red_cells: {51279: Red Blood Cells}
  mcv: {51250: MCV}
  mch: {51248: MCH}
  mchc: {51249: MCHC}
  rdw: {51277: RDW}
  rdw_sd: {52172: RDW-SD}
  reticulocytes: {51283: 'Reticulocyte Count, Automated'}
  reticulocyte_count: {51282: 'Reticulocyte Count, Absolute'}
  nucleated_red_cells: {51257: Nucleated Red Cells}
  platelets: {51265: Platelet Count}
  white_cells: {51301: White Blood Cells}
  neutrophils: {51256: Neutrophils}
  lymphocytes: {51244: Lymphocytes}
  monocytes: {51254: Monocytes}
  eosinophils: {51200: Eosinophils}
  basophils: {51146: Basophils}
  bands: {51144: Bands}
  atypical_lymphocytes: {51143: Atypical Lymphocytes}
  immature_granulocytes: {52135: Immature Granulocytes}
  metamyelocytes: {51251: Metamyelocytes}
  myelocytes: {51255: Myelocytes}
  promyelocytes: {51269: Promyelocytes}
  blasts: {51148: Blasts}
  neutrophil_count: {52075: Absolute Neutrophil Count}
  lymphocyte_count: {51133: Absolute Lymphocyte Count}
  monocyte_count: {52074: Absolute Monocyte Count}
  eosinophil_count: {52073: Absolute Eosinophil Count}
  basophil_count: {52069: Absolute Basophil Count}
  inr: {51237: INR(PT)}
  prothrombin_time: {51274: PT}
  aptt: {51275: PTT}
  fibrinogen: {51214: 'Fibrinogen, Functional'}
  d_dimer: {50915: D-Dimer}
  # haemodynamics
  pulmonary_systolic_pressure: {220059: Pulmonary Artery Pressure systolic}
  pulmonary_diastolic_pressure: {220060: Pulmonary Artery Pressure diastolic}
  pulmonary_mean_pressure: {220061: Pulmonary Artery Pressure mean}
  wedge_pressure: {223771: PCWP}
  central_venous_pressure: {220074: Central Venous Pressure}
  cardiac_output: {220088: Cardiac Output (thermodilution), 224842: Cardiac Output (CCO)}
  mixed_venous_saturation: {223772: SvO2}
  heart_rate_alarm_high: {220046: Heart rate Alarm - High}
  heart_rate_alarm_low: {220047: Heart Rate Alarm - Low}
  pressure_alarm_high: {223751: Non-Invasive Blood Pressure Alarm - High}
  pressure_alarm_low: {223752: Non-Invasive Blood Pressure Alarm - Low}
  arterial_pressure_alarm_high: {220058: Arterial Blood Pressure Alarm - High, 227537: ART Blood Pressure Alarm - High}
  arterial_pressure_alarm_low: {220056: Arterial Blood Pressure Alarm - Low, 227538: ART Blood Pressure Alarm - Low}
  pulmonary_pressure_alarm_high: {220063: Pulmonary Artery Pressure Alarm - High}
  pulmonary_pressure_alarm_low: {220066: Pulmonary Artery Pressure Alarm - Low}
  central_venous_pressure_alarm_high: {220072: Central Venous Pressure Alarm - High}
  central_venous_pressure_alarm_low: {220073: Central Venous Pressure  Alarm - Low}
  spo2_alarm_low: {223770: O2 Saturation Pulseoxymetry Alarm - Low}
  respiratory_rate_alarm_high: {224161: Resp Alarm - High}
  respiratory_rate_alarm_low: {224162: Resp Alarm - Low}
  # heart and hormones
  troponin_t: {51003: Troponin T}
  troponin_i: {51002: Troponin I, 52642: Troponin I}
  nt_probnp: {50963: NTproBNP}
  creatine_kinase: {50910: Creatine Kinase (CK)}
  ck_mb: {50911: 'Creatine Kinase, MB Isoenzyme'}
  ck_mb_index: {50908: CK-MB Index}
  cholesterol: {50907: 'Cholesterol, Total'}
  hdl: {50904: 'Cholesterol, HDL'}
  ldl: {50905: 'Cholesterol, LDL, Calculated', 50906: 'Cholesterol, LDL, Measured'}
  cholesterol_ratio: {50903: Cholesterol Ratio (Total/HDL)}
  triglycerides: {51000: Triglycerides}
  hba1c: {50852: '% Hemoglobin A1c'}
  average_glucose: {51613: eAG}
  tsh: {50993: Thyroid Stimulating Hormone}
  thyroxine: {50994: Thyroxine (T4)}
  free_thyroxine: {50995: 'Thyroxine (T4), Free'}
  triiodothyronine: {51001: Triiodothyronine (T3)}
  parathyroid_hormone: {50965: Parathyroid Hormone}
  cortisol: {50909: Cortisol}
  hcg: {50946: Human Chorionic Gonadotropin}
  # immunity and drugs
  crp: {50889: C-Reactive Protein}
  esr: {51288: Sedimentation Rate}
  complement_c3: {50890: C3}
  complement_c4: {50891: C4}
  immunoglobulin_a: {50949: Immunoglobulin A}
  immunoglobulin_g: {50950: Immunoglobulin G}
  immunoglobulin_m: {50951: Immunoglobulin M}
  rheumatoid_factor: {50980: Rheumatoid Factor}
  free_kappa: {51625: Free Kappa}
  free_lambda: {51627: Free Lambda}
  beta_2_microglobulin: {50881: Beta-2 Microglobulin}
  cd3_count: {51130: Absolute CD3 Count}
  cd4_count: {51131: Absolute CD4 Count}
  cd8_count: {51132: Absolute CD8 Count}
  cd4_cd8_ratio: {51181: CD4/CD8 Ratio}
  alpha_fetoprotein: {50864: Alpha-Fetoprotein}
  ca_125: {50892: CA-125}
  cea: {50900: Carcinoembyronic Antigen (CEA)}
  psa: {50974: Prostate Specific Antigen}
  vancomycin_level: {51009: Vancomycin}
  gentamicin_level: {50929: Gentamicin}
  tobramycin_level: {50997: Tobramycin}
  digoxin_level: {50917: Digoxin}
  phenytoin_level: {50967: Phenytoin}
  carbamazepine_level: {50899: Carbamazepine}
  tacrolimus_level: {50986: tacroFK}
  paracetamol_level: {50856: Acetaminophen}
  salicylate_level: {50981: Salicylate}
  ethanol_level: {50922: Ethanol}
  # urine
  urine_creatinine: {51082: 'Creatinine, Urine'}
  urine_urea_nitrogen: {51104: 'Urea Nitrogen, Urine'}
  urine_sodium: {51100: 'Sodium, Urine'}
  urine_potassium: {51097: 'Potassium, Urine'}
  urine_chloride: {51078: 'Chloride, Urine'}
  urine_osmolality: {51093: 'Osmolality, Urine'}
  urine_albumin: {51069: 'Albumin, Urine'}
  urine_albumin_creatinine_ratio: {51070: 'Albumin/Creatinine, Urine'}
  urine_total_protein: {51102: 'Total Protein, Urine'}
  urine_protein_creatinine_ratio: {51099: Protein/Creatinine Ratio}
  urine_protein: {51492: Protein}
  urine_glucose: {51478: Glucose}
  urine_ketones: {51484: Ketone}
  urine_urobilinogen: {51514: Urobilinogen}
  urine_ph: {51491: pH}
  urine_specific_gravity: {51498: Specific Gravity}
  urine_red_cells: {51493: RBC}
  urine_white_cells: {51516: WBC}
  urine_epithelial_cells: {51476: Epithelial Cells}
  urine_hyaline_casts: {51482: Hyaline Casts}
  urine_granular_casts: {51479: Granular Casts}
  # ventilation
  fio2: {223835: Inspired O2 Fraction}
  oxygen_flow: {223834: O2 Flow}
  peep: {220339: PEEP set}
  peak_airway_pressure: {224695: Peak Insp. Pressure}
  tidal_volume: {224685: Tidal Volume (observed)}
  minute_volume: {224687: Minute Volume}
  etco2: {228640: EtCO2}
  # vital signs
  heart_rate: {220045: Heart Rate}
  systolic_pressure:
    220179: Non Invasive Blood Pressure systolic
    224167: Manual Blood Pressure Systolic Left
    227243: Manual Blood Pressure Systolic Right
    Blood Pressure systolic: null
  diastolic_pressure:
    220180: Non Invasive Blood Pressure diastolic
    224643: Manual Blood Pressure Diastolic Left
    227242: Manual Blood Pressure Diastolic Right
    Blood Pressure diastolic: null
  mean_pressure: {220181: Non Invasive Blood Pressure mean}
  arterial_systolic_pressure: {220050: Arterial Blood Pressure systolic, 225309: ART BP Systolic}
  arterial_diastolic_pressure: {220051: Arterial Blood Pressure diastolic, 225310: ART BP Diastolic}
  arterial_mean_pressure: {220052: Arterial Blood Pressure mean, 225312: ART BP Mean}
  respiratory_rate: {220210: Respiratory Rate, 224690: Respiratory Rate (Total)}
  spo2: {220277: O2 saturation pulseoxymetry}
  temperature: {223762: Temperature Celsius, 223761: Temperature Fahrenheit}
  gcs_eye: {220739: GCS - Eye Opening}
  gcs_verbal: {223900: GCS - Verbal Response}
  gcs_motor: {223901: GCS - Motor Response}
  rass: {228096: Richmond-RAS Scale}
  urine_output:
    226557: R Ureteral Stent
    226558: L Ureteral Stent
    226559: Foley
    226560: Void
    226561: Condom Cath
    226563: Suprapubic
    226564: R Nephrostomy
    226565: L Nephrostomy
    226567: Straight Cath
    226584: Ileoconduit
  chest_drain_output:
    226588: 'Chest Tube #1'
    226589: 'Chest Tube #2'
    229413: 'Chest Tube #3'
    229414: 'Chest Tube #4'
    226590: 'L Pleural #1'
    226591: 'L Pleural #2'
    226592: Mediastinal
    226593: 'R Pleural #1'
    226595: 'R Pleural #2'

# The items that are not in their concept's unit. value * scale + offset is.
# `otherwise` reads a value that is implausible as stated, and would be plausible in the unit that is mistaken for it.
recorded_in:
  height: {226707: {units: [Inch], scale: 2.54}, Height (Inches): {units: [Inch], scale: 2.54}}
  weight: {226531: {units: [lb], scale: 0.45359237}, Weight (Lbs): {units: [lb], scale: 0.45359237}}
  mchc: {51249: {units: [g/dL, '%']}}
  d_dimer: {50915: {units: [ng/mL, ng/mL FEU]}}
  urine_protein_creatinine_ratio: {51099: {units: [ratio, mg/mg]}}
  temperature:
    223761: {units: [°F], scale: 0.5555555556, offset: -17.7777777778, otherwise: {scale: 1}}
    223762: &celsius {units: [°C], otherwise: {scale: 0.5555555556, offset: -17.7777777778}}
  gas_temperature: {50825: *celsius}
  fio2: {223835: &percent {units: ['%'], otherwise: {scale: 100}}}
  gas_fio2: {50816: *percent}

# Stop if an item has another label or fluid than the one expected.
labels: >-
  SELECT itemid::VARCHAR, 'd_labitems', label, fluid FROM d_labitems
  UNION ALL SELECT itemid::VARCHAR, 'd_items', label, NULL FROM d_items
if_relabelled: "MIMIC-IV 3.0 renumbered some items by accident: use version 3.1 or 2.2."
