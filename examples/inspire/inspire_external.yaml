name: inspire_external
source: inspire
description: >-
  Adult operations of the patients who have no link to VitalDB. It is the same hospital, so this tests other patients
  and years, and not another place. periop has not met the real INSPIRE files.
role: external
external_test_of: dpwm_vitaldb
anchor: before_anaesthesia
sql: unlinked.sql
candidates: Operations
criteria:
  eligible: A living adult, whose operation has a start
  not_in_vitaldb: None of the patient's operations is linked to VitalDB
labels:
  mortality: {outcome: mortality, description: Death in hospital}
  long_stay: {outcome: long_stay, description: Over 7 days in hospital after the operation}
declared: [demographics, procedure_group, department, urgency]
settings:
  window: {lab: 180, vital: 180, medication: 180}
  split: {method: external}
