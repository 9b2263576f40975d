title: MIMIC-IV
setting: One academic hospital in the United States.
timeline: subject_id
years_from: patients.anchor_year_group
has_billing_codes: true
has_medications: true
lists_operations: true
anchors: [operation_day, first_icu_discharge]
icd_conditions: all
features: [
  ethnicity, ecg, gcs, hours_since_discharge, earlier_admissions, icu_arrivals, medication_classes, charlson,
  charlson_with_age, asa_proxy, had_physiotherapy, had_nutrition,
]
counts:
  icu_merges: SELECT coalesce(sum(merges), 0) FROM icu_stays SEMI JOIN eligible USING (encounter_id)
downloads:
  mimic-demo: {path: mimic-iv-demo/2.2, licence: ODbL 1.0}
  mimic: &full {path: mimiciv/3.1}
  mimic-iv: *full

outcomes:
  mortality: {sql: [mortality], at_home: true}
  los_days: {sql: [stay], kind: days, windowed: false}
  long_stay: {sql: [stay], windowed: false}
  readmission:
    sql: [readmission]
    at_home: true
    from_discharge: true
    note: >-
      Readmission has a selection bias: MIMIC-IV holds only patients who had an emergency or ICU visit at some time,
      which may be the readmission itself, and it sees no other hospital.
  icu_admission: {sql: [icu_admission]}
  icu_readmission: &icu_readmission {sql: [icu_readmission]}
  icu_readmission_or_death: *icu_readmission
  aki:
    sql: [measurements, kidney, kdigo_creatinine, kdigo_urine, billing]
    is_complication: true
    is_staged: true
    evidence: both
    timed_evidence: creatinine, urine output and dialysis
    reads: [chartevents, outputevents, procedureevents]
  sepsis:
    sql: [measurements, ventilation, sepsis, billing]
    is_complication: true
    evidence: both
    timed_evidence: infection with organ dysfunction
    reads: [chartevents, inputevents, microbiologyevents, prescriptions, procedureevents]
    timed_needs: [microbiologyevents, prescriptions]
  cardiac:
    sql: [measurements, arrest, billing]
    is_complication: true
    evidence: both
    timed_evidence: a cardiac arrest charted in the ICU, and no infarction or shock
    reads: [procedureevents]
    timed_needs: [procedureevents]
  respiratory_failure:
    sql: [measurements, arrest, ventilation, billing]
    is_complication: true
    evidence: both
    timed_evidence: invasive ventilation and respiratory arrest
    reads: [chartevents, procedureevents]
    timed_needs: [procedureevents]
  prolonged_ventilation:
    {sql: [measurements, ventilation], is_complication: true, needs: [procedureevents], reads: [chartevents]}
  vte: &billed {sql: [billing], is_complication: true, evidence: untimed}
  arrhythmia: *billed
  delirium: *billed
  heart_failure: *billed
  stroke: *billed
  thromboembolism: *billed
  prosthesis_infection: *billed
  endocarditis: *billed
  prosthesis_failure: *billed
  other_prosthetic: *billed
