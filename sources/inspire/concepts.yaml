# Where INSPIRE keeps each concept: a lab's name, or a vital sign's after ward/ or room/. The list is model-labelled.
# The units of the troponins, CK-MB and D-dimer could not be established, so they keep their own names.
items:
  # anaesthesia
  bispectral_index: [room/bis]
  # blood gas
  ph: [ph]
  po2: [pao2]
  pco2: [paco2]
  base_excess: [be]
  lactate: [lacate, lactate]  # INSPIRE misspells it
  gas_bicarbonate: [hco3]
  oxygen_saturation: [sao2]
  ionised_calcium: [ica]
  # body
  height: [height]
  weight: [weight]
  asa: [asa]
  # chemistry
  creatinine: [creatinine]
  urea_nitrogen: [bun]
  sodium: [sodium]
  potassium: [potassium]
  chloride: [chloride]
  glucose: [glucose]
  calcium: [calcium]
  phosphate: [phosphorus]
  albumin: [albumin]
  total_protein: [total_protein]
  bilirubin: [total_bilirubin]
  alt: [alt]
  ast: [ast]
  alkaline_phosphatase: [alp]
  # haematology
  haemoglobin: [hb]
  haematocrit: [hct]
  platelets: [platelet]
  white_cells: [wbc]
  neutrophils: [seg]
  lymphocytes: [lymphocyte]
  inr: [ptinr]
  aptt: [aptt]
  fibrinogen: [fibrinogen]
  # haemodynamics
  pulmonary_systolic_pressure: [room/pap_sbp]
  pulmonary_diastolic_pressure: [room/pap_dbp]
  pulmonary_mean_pressure: [room/pap_mbp]
  central_venous_pressure: [room/cvp]
  # heart and hormones
  creatine_kinase: [ck]
  hba1c: [hba1c]
  # immunity and drugs
  crp: [crp]
  # ventilation
  fio2: [ward/fio2, room/fio2]
  peep: [room/peep]
  peak_airway_pressure: [room/pip]
  tidal_volume: [room/vt]
  minute_volume: [room/minvol]
  etco2: [room/etco2]
  # vital signs
  heart_rate: [ward/hr, room/hr]
  systolic_pressure: [ward/nibp_sbp, room/nibp_sbp]
  diastolic_pressure: [ward/nibp_dbp, room/nibp_dbp]
  mean_pressure: [ward/nibp_mbp, room/nibp_mbp]
  arterial_systolic_pressure: [room/art_sbp]
  arterial_diastolic_pressure: [room/art_dbp]
  arterial_mean_pressure: [room/art_mbp]
  respiratory_rate: [ward/rr, room/rr]
  spo2: [ward/spo2, room/spo2]
  temperature: [ward/bt, room/bt]
  gcs_eye: [ward/gcs_e]
  gcs_verbal: [ward/gcs_v]
  gcs_motor: [ward/gcs_m]
  urine_output: [ward/uo]

# What parameters.csv may say of an item, besides its concept's unit or nothing. Any other unit leaves the item out.
recorded_in:
  crp: {crp: {units: [mg/dL], scale: 10}}
  platelets: {platelet: &per_nanolitre {units: [/nL, K/uL, 10^3/uL, 10^9/L]}}
  white_cells: {wbc: *per_nanolitre}
  inr: {ptinr: {units: [ratio, INR]}}
  heart_rate: {ward/hr: &per_minute {units: [/min, bpm]}, room/hr: *per_minute}
  respiratory_rate: {ward/rr: *per_minute, room/rr: *per_minute}
  temperature: {ward/bt: &celsius {units: [Celsius, °C, C]}, room/bt: *celsius}
