title: VitalDB
setting: Operating rooms of one university hospital in South Korea.
timeline: caseid
follow_up_ends: 7 days after surgery
anchors: [before_anaesthesia, end_of_surgery]
features: [
  operation, operation_type, department, ecg, lung_function, hours_in_surgery, charlson_proxy, charlson_with_age_proxy,
  asa,
]
counts:
  source_cases: SELECT count(*) FROM encounters
  source_deaths: SELECT count(*) FROM encounters WHERE died_in_hospital
recordings:
  {table: track_minutes, per: clinical_data, suffix: .vital, reader: "periop.sources.vitaldb.recordings:summarise_recording"}
downloads:
  vitaldb: {path: vitaldb/1.0.0, licence: CC BY 4.0}

outcomes:
  mortality: {sql: [mortality], windowed: false}
  los_days: {sql: [stay], kind: days, windowed: false}
  long_stay: {sql: [stay], windowed: false}
  icu_stay: {sql: [icu_days], windowed: false, evidence: untimed}
  aki:
    {sql: [measurements, kidney, kdigo_creatinine, failed_kidneys], is_complication: true, is_staged: true, needs: [lab_data]}
unsupported_outcomes:
  readmission: VitalDB has no dates, and follow-up ends at discharge

conditions:
  chronic_lung_disease: [diagnosis/lung_function/moderate, diagnosis/lung_function/severe, diagnosis/lung_function/mixed]
  diabetes: [diagnosis/vitaldb/diabetes]
  hypertension: [diagnosis/vitaldb/hypertension]
  copd: [diagnosis/lung_function/moderate_obstructive, diagnosis/lung_function/severe_obstructive]
