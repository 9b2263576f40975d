# The words of a release's dictionary, model-labelled. Each list is a meaning and, if there is one, a unit.

# A statistic with no unit of its own has its concept's.
statistics:
  last: [the last value]
  min: [the lowest value in the look-back window]
  max: [the highest value in the look-back window]
  mean: [the mean over the look-back window]
  count: [the number of values in the look-back window, count]
  trend: [the last value minus the mean of the others]
  hours_since: [the time from the last value to the prediction, hours]

flags:
  has: 1 if a visible record shows it. 0 means not recorded
  "on": 1 if one was ordered or given at any time in the look-back window
  had: 1 if it was recorded at any time in the look-back window

# One for each entry of table_columns.yaml.
listed:
  sex: [Sex]
  ethnicity: [Ethnicity]
  procedure_group: ["The operation, as one of periop's procedure groups"]
  operation: ["The operation, as the source names it"]
  operation_type: [The source's own class of the operation]
  department: [The surgical department]
  ecg: [The last recorded heart rhythm]
  lung_function: [The finding of the last lung function test]
  age: [Age, years]
  emergency: [1 for an emergency, 0 or 1]
  height: [The last recorded height, cm]
  weight: [The last recorded weight, kg]
  bmi: ["Body mass index, from height and weight, or else as recorded", kg/m2]
  egfr: ["Glomerular filtration rate by CKD-EPI 2021, from the last creatinine", mL/min/1.73 m2]
  gcs: ["The last Glasgow Coma Scale, or else the sum of its last three parts", points]
  procedure_specialty: [The specialty of the procedure group]
  procedure_risk: ["The procedure group's risk: 1 low, 2 medium or 3 high", class]
  procedure_severity: ["The procedure group's POSSUM severity: 1, 2, 4 or 8", points]
  hours_in_hospital: [The time since admission. Missing for a patient who is not in hospital, hours]
  hours_since_discharge: [The time since the last hospital discharge, hours]
  hours_in_surgery: [The time since surgery began, hours]
  earlier_admissions: [Hospital stays that ended before the prediction, count]
  icu_arrivals: [Arrivals in an ICU before the prediction, count]
  low_pressure_readings: ["Mean arterial pressures under 65 mmHg. In a recording, each is a minute", count]
  medication_classes: [Medication classes seen in the look-back window, count]
  patient_risk_proxy: ["POP's patient risk: 2 for each cancer, heart, lung or vessel disease, and 1 for any other", points]
  charlson: [Charlson comorbidity index, points]
  charlson_with_age: ["Charlson comorbidity index, with its points for age", points]
  charlson_proxy: ["Charlson comorbidity index, from the few conditions that this source records", points]
  charlson_with_age_proxy: ["Charlson comorbidity index with age, from the few conditions that this source records", points]
  asa: ["ASA physical status, as recorded", class]
  asa_proxy: ["A stand-in for ASA physical status, from chronic conditions and BMI: 1 to 4", class]
  rcri_proxy: ["Revised Cardiac Risk Index, from conditions, creatinine and the procedure group", points]
  sort_logit_proxy: ["Risk of death by the Surgical Outcome Risk Tool, with stand-ins for urgency and severity", log odds]
  possum_physiology_proxy: ["POSSUM's physiological score, with heart and lung points from conditions and medications", points]
  possum_operative_proxy: ["POSSUM's operative score, with the lowest points for what is found in theatre", points]
  p_possum_logit_proxy: ["Risk of death by P-POSSUM, from the two stand-in POSSUM scores", log odds]

# Names that do not read as they are written.
titles:
  aids: AIDS
  alt: Alanine aminotransferase
  alveolar_concentration: Anaesthetic gas as a multiple of its minimum alveolar concentration
  aptt: Activated partial thromboplastin time
  asa: ASA physical status
  ast: Aspartate aminotransferase
  bmi: Body mass index
  bnp: B-type natriuretic peptide
  ca_125: Cancer antigen 125
  cea: Carcinoembryonic antigen
  ck_mb: Creatine kinase MB
  ck_mb_index: Creatine kinase MB as a share of the total
  copd: Chronic obstructive pulmonary disease
  crp: C-reactive protein
  d_dimer: D-dimer
  esr: Erythrocyte sedimentation rate
  etco2: End-tidal carbon dioxide
  fio2: Inspired oxygen fraction
  gas_fio2: Inspired oxygen fraction at a blood gas
  gas_peep: Positive end-expiratory pressure at a blood gas
  gcs: Glasgow Coma Scale
  gcs_eye: Glasgow Coma Scale, eye opening
  gcs_motor: Glasgow Coma Scale, motor response
  gcs_verbal: Glasgow Coma Scale, verbal response
  ggt: Gamma-glutamyl transferase
  hba1c: Glycated haemoglobin
  hcg: Human chorionic gonadotropin
  hdl: HDL cholesterol
  infarction: Myocardial infarction
  inr: International normalised ratio
  ldh: Lactate dehydrogenase
  ldl: LDL cholesterol
  mch: Mean corpuscular haemoglobin
  mchc: Mean corpuscular haemoglobin concentration
  mcv: Mean corpuscular volume
  nsaid: Non-steroidal anti-inflammatory drug
  nt_probnp: N-terminal pro-B-type natriuretic peptide
  pco2: Partial pressure of carbon dioxide
  peep: Positive end-expiratory pressure
  ph: Blood pH
  po2: Partial pressure of oxygen
  psa: Prostate-specific antigen
  rass: Richmond Agitation-Sedation Scale
  rdw: Red cell distribution width
  rdw_sd: Red cell distribution width, as a standard deviation
  reported_gfr: Glomerular filtration rate, as the laboratory reported it
  spo2: Oxygen saturation by pulse oximetry
  total_co2: Total carbon dioxide
  troponin_i: Troponin I
  troponin_t: Troponin T
  tsh: Thyroid-stimulating hormone
  urine_ph: Urine pH
  venous_pco2: Venous partial pressure of carbon dioxide
  venous_ph: Venous pH
  venous_po2: Venous partial pressure of oxygen
