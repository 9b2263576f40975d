# The features that are not a statistic of one concept, a condition or a medication class.
# `codes` are the events that a feature reads, as codes or prefixes, and `inputs` the features it is worked out from.
# A source has an `optional` one only if its descriptor lists it.

# Text: the rest of the latest code with this prefix.
categories:
  sex: {codes: [demographic/sex/]}
  ethnicity: {codes: [demographic/ethnicity/], optional: true}
  procedure_group: {codes: [declared/procedure_group/]}
  operation: {codes: [declared/operation/], optional: true}
  operation_type: {codes: [declared/operation_type/], optional: true}
  department: {codes: [declared/department/], optional: true}
  ecg: {codes: [vital/rhythm/], optional: true}
  lung_function: {codes: [diagnosis/lung_function/], optional: true}

# Worked out in table_cells.sql and scores.sql.
derived:
  age: {codes: [demographic/age]}
  emergency: {codes: [declared/emergency]}
  height: {codes: [demographic/height]}
  weight: {codes: [demographic/weight]}
  bmi: {codes: [demographic/bmi], inputs: [height, weight]}
  egfr: {inputs: [creatinine_last, age, sex]}
  gcs: {inputs: [gcs_last, gcs_eye_last, gcs_verbal_last, gcs_motor_last], optional: true}
  procedure_specialty: {inputs: [procedure_group]}
  procedure_risk: {inputs: [procedure_group]}
  procedure_severity: {inputs: [procedure_group]}
  hours_in_hospital: {codes: [encounter/admission/, encounter/discharge]}
  hours_since_discharge: {codes: [encounter/discharge], optional: true}
  hours_in_surgery: {codes: [encounter/surgery_start], optional: true}
  earlier_admissions: {codes: [encounter/discharge], optional: true}
  icu_arrivals: {codes: [encounter/unit/intensive_care], optional: true}
  low_pressure_readings: {codes: [vital/mean_pressure, vital/arterial_mean_pressure]}
  medication_classes: {inputs: [on_*], optional: true}
  patient_risk_proxy: {inputs: [has_*]}
  charlson: {inputs: [has_*], optional: true}
  charlson_with_age: {inputs: [has_*, age], optional: true}
  charlson_proxy: {inputs: [has_*], optional: true}
  charlson_with_age_proxy: {inputs: [has_*, age], optional: true}
  asa: {codes: [demographic/asa], optional: true}
  asa_proxy: {inputs: [has_*, bmi], optional: true}
  rcri_proxy: {inputs: [has_*, on_insulin, creatinine_last, procedure_group]}
  sort_logit_proxy: {inputs: [asa, asa_proxy, emergency, procedure_group, has_cancer, has_metastasis, age]}
  possum_physiology_proxy:
    inputs: [
      age, has_*, on_*, ecg, gcs, systolic_pressure_last, arterial_systolic_pressure_last, heart_rate_last,
      haemoglobin_last, white_cells_last, urea_nitrogen_last, sodium_last, potassium_last,
    ]
  possum_operative_proxy: {inputs: [procedure_group, emergency, has_cancer, has_metastasis]}
  p_possum_logit_proxy: {inputs: [possum_physiology_proxy, possum_operative_proxy]}
