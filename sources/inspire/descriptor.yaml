title: INSPIRE
setting: About half of the operations at one university hospital in South Korea, from 2011 to 2020.
timeline: subject_id
has_medications: true
anchors: [before_anaesthesia]
features: [
  department, gcs, hours_since_discharge, earlier_admissions, medication_classes, charlson_proxy,
  charlson_with_age_proxy, asa,
]
counts:
  source_operations: SELECT count(*) FROM encounters
  icu_links: SELECT count(icuin_time) FROM operations
  wrong_icu_links: >-
    SELECT count(icuin_time) FROM operations
    ANTI JOIN icu_rows ON encounter_id = op_id AND entered_at = at_minute(icuin_time)
downloads:
  inspire: {path: inspire/1.4.2}

overlaps:
  vitaldb:
    criterion: not_in_vitaldb
    # Most case_id values are not among VitalDB's 6,388. What they mean is not known, so they count too.
    patients: SELECT subject_id FROM operations WHERE case_id IS NOT NULL

outcomes:
  mortality:
    sql: [mortality]
    at_home: true
    note: >-
      A death outside hospital has only the day on which it was registered, often weeks late. One registered within
      35 days after a window closes is unknown, unless the patient was still or again in hospital by then. About 2% of
      patients were not linked to the registry, and their deaths outside hospital are missed.
  los_days: {sql: [stay], kind: days, windowed: false}
  long_stay: {sql: [stay], windowed: false}
  icu_stay:
    sql: [icu_stay]
    windowed: false
    note: >-
      INSPIRE linked ICU stays to operations by patient alone. One counts here only if it began in the same admission,
      during the operation or within 24 hours of leaving the room. A stay that INSPIRE missed cannot be restored.
  aki:
    sql: [measurements, kidney, kdigo_creatinine, failed_kidneys]
    is_complication: true
    is_staged: true
    needs: [labs]
    reads: [diagnosis, ward_vitals]
    note: >-
      Creatinine takes only about 20 levels, so a small rise across two of them can count as kidney injury, and a
      large rise within one cannot. Its stages are not comparable with another source's.
unsupported_outcomes:
  readmission: INSPIRE holds only the admissions that had an operation
  icu_admission: INSPIRE holds only the ICU stay that follows an operation. Use icu_stay
  delirium: INSPIRE removed every psychiatric code
  sepsis: &coded INSPIRE's diagnoses have three characters, and their dates do not show that they followed the operation
  cardiac: *coded
  respiratory_failure: *coded
  vte: *coded
  arrhythmia: *coded
  heart_failure: *coded

# Codes have three characters. A condition is left out, rather than read as absent, if it needs a fourth (complicated
# diabetes, severe liver disease) or if its codes were removed as sensitive (dementia, smoking, rheumatic disease, AIDS).
# The others take their usual codes and these, which are model-labelled.
icd_conditions: listed
conditions:
  infarction: [diagnosis/icd10/I21]
  heart_failure: [diagnosis/icd10/I42]
  peripheral_vascular_disease: [diagnosis/icd10/I73]
  cerebrovascular_disease: [diagnosis/icd10/I6]
  chronic_lung_disease: [diagnosis/icd10/J44]
  peptic_ulcer: [diagnosis/icd10/K25]
  liver_disease: [diagnosis/icd10/K70, diagnosis/icd10/K72, diagnosis/icd10/K76, diagnosis/icd10/I85]
  diabetes: [diagnosis/icd10/E10, diagnosis/icd10/E11, diagnosis/icd10/E12, diagnosis/icd10/E13, diagnosis/icd10/E14]
  paraplegia: [diagnosis/icd10/G83]
  kidney_disease: [diagnosis/icd10/N03, diagnosis/icd10/Z49]
  cancer: [diagnosis/icd10/C16]
  metastasis: [diagnosis/icd10/C78]
  hypertension: [diagnosis/icd10/I10]
  ischaemic_heart_disease: [diagnosis/icd10/I25]
  atrial_fibrillation: [diagnosis/icd10/I48]
  valve_disease: [diagnosis/icd10/I35]
  copd: [diagnosis/icd10/J44]
  dialysis: [diagnosis/icd10/Z49]
  insulin_dependence: [diagnosis/icd10/E10]
  anaemia: [diagnosis/icd10/D64]
  hyperlipidaemia: [diagnosis/icd10/E78]
  obesity: [diagnosis/icd10/E66]
  ascites: [diagnosis/icd10/R18]
