# Common mistakes with this source, whose cost `periop leak-cost` measures.

index_diagnoses:
  description: The billing diagnoses of the index stay count from its admission.
  settings: {timing: {index_diagnoses: true}}

dated_procedures:
  description: A billed procedure counts from the end of its date, though it is coded after discharge.
  settings: {timing: {dated_procedures: true}}

count_of_admissions:
  description: The patient's number of admissions, later ones included, is an input.
  columns: SELECT hadm_id AS encounter_id, count(*) OVER (PARTITION BY subject_id) AS admissions FROM admissions
