# Common mistakes, measured on every cohort with one of their `anchors` (all, if none is listed) unless its paper
# makes the same one. Each changes `settings`, or adds the `columns` of a query that has one row per encounter_id.

event_time:
  description: A fact counts from when it happened, not from when it was recorded or reported.
  settings: {timing: {event_time: true}}

index_diagnoses:
  description: The billing diagnoses of the index stay count from its admission.
  anchors: [operation_day, first_icu_discharge]
  settings: {timing: {index_diagnoses: true}}

dated_procedures:
  description: A billed procedure counts from the end of its date, though it is coded after discharge.
  anchors: [operation_day, first_icu_discharge]
  settings: {timing: {dated_procedures: true}}

split_by_case:
  description: Operations are split at random, so one patient can be in both training and test.
  settings: {split: {unit: case}}

count_of_admissions:
  description: The patient's number of admissions, later ones included, is an input.
  anchors: [operation_day, first_icu_discharge]
  columns: SELECT hadm_id AS encounter_id, count(*) OVER (PARTITION BY subject_id) AS admissions FROM admissions

count_of_operations:
  description: The patient's number of operations, later ones included, is an input.
  anchors: [before_anaesthesia, end_of_surgery]
  columns: SELECT caseid AS encounter_id, count(*) OVER (PARTITION BY subjectid) AS operations FROM clinical_data

intraoperative_totals:
  description: The operation's duration, blood loss, fluids and drug totals count before it starts.
  anchors: [before_anaesthesia]
  columns: SELECT caseid AS encounter_id, opend - opstart AS duration, COLUMNS('^intraop_') FROM clinical_data

lines_placed:
  description: Whether arterial and central lines were placed counts before the operation starts.
  anchors: [before_anaesthesia]
  columns: SELECT caseid AS encounter_id, COLUMNS('^[ac]line[12]$') IS NOT NULL FROM clinical_data
