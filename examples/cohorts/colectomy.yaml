name: colectomy
source: mimic
description: Adults who left hospital alive after a colectomy, as known at discharge.
family: pop
candidates: Admissions with a colorectal resection
criteria:
  colectomy: Part or all of the colon was removed
  dated_in_stay: The colectomy is dated within the admission
  adult: Aged 18 or over
  survived: Discharged alive
labels:
  readmission_30d:
    description: Unplanned readmission within 30 days of discharge
    outcome: readmission
    days: 30
later_eligibility:
  - The colectomy and its date come from billing codes, which are assigned after discharge.
settings:
  window: {lab: 90, vital: 30, medication: 30, action: 30}
  split: {stratify: [label_readmission_30d]}
