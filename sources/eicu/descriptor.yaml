title: eICU
setting: Intensive care units of many hospitals in the United States.
timeline: patientunitstayid
follow_up_ends: at hospital discharge
has_medications: true
anchors: [before_icu_admission]
always_declared: [demographics, chronic_history]  # height, weight and history have no true time
features: [ethnicity, gcs, medication_classes, charlson, charlson_with_age, asa_proxy]
counts:
  icu_merges: SELECT coalesce(sum(merges), 0) FROM icu_stays SEMI JOIN eligible USING (encounter_id)
downloads:
  eicu-demo: {path: eicu-crd-demo/2.0.1, licence: ODbL 1.0}
  eicu: {path: eicu-crd/2.0}

outcomes:
  mortality: {sql: [mortality]}
  los_days: {sql: [stay], kind: days, windowed: false}
  long_stay: {sql: [stay], windowed: false}
  icu_admission: {sql: [icu_admission]}
  icu_readmission: {sql: [icu_readmission]}
  aki:
    sql: [measurements, kidney, kdigo_creatinine, kdigo_urine, problems]
    is_complication: true
    is_staged: true
    reads: [intakeoutput, pasthistory]
  respiratory_failure: {sql: [measurements, ventilation, problems], is_complication: true, reads: [respiratorycare]}
  sepsis: &listed {sql: [measurements, problems], is_complication: true}
  cardiac: *listed
  vte: *listed
  arrhythmia: *listed
  delirium: *listed
  heart_failure: *listed
unsupported_outcomes:
  readmission: eICU cannot order a patient's hospital stays, and follow-up ends at discharge

# The problem list starts in the ICU, so before it only the history can tell. Its names are in lookups.yaml.
icd_conditions: listed
conditions:
  infarction: [declared/history/infarction]
  heart_failure: [declared/history/heart_failure]
  peripheral_vascular_disease: [declared/history/peripheral_vascular]
  cerebrovascular_disease: [declared/history/stroke]
  dementia: [declared/history/dementia]
  chronic_lung_disease: [declared/history/copd, declared/history/other_chronic_lung]
  rheumatic_disease: [declared/history/rheumatic]
  peptic_ulcer: [declared/history/peptic_ulcer]
  liver_disease: [declared/history/cirrhosis]
  severe_liver_disease: [declared/history/portal_hypertension]
  diabetes: [declared/history/diabetes]
  kidney_disease: [declared/history/chronic_kidney_disease]
  cancer: [declared/history/cancer]
  metastasis: [declared/history/metastasis]
  aids: [declared/history/aids]
  hypertension: [declared/history/hypertension]
  ischaemic_heart_disease: [declared/history/angina, declared/history/infarction, declared/history/coronary_revascularisation]
  atrial_fibrillation: [declared/history/atrial_fibrillation]
  valve_disease: [declared/history/valve_disease]
  copd: [declared/history/copd]
  dialysis: [declared/history/dialysis]
  insulin_dependence: [declared/history/insulin_dependence]
