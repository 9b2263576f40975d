# MIMIC-IV's care units by kind. Any other name becomes `other` and is counted.
emergency: [Emergency Department, Emergency Department Observation]
intensive_care:
  - Cardiac Vascular Intensive Care Unit (CVICU)
  - Coronary Care Unit (CCU)
  - Intensive Care Unit (ICU)
  - Medical Intensive Care Unit (MICU)
  - Medical/Surgical Intensive Care Unit (MICU/SICU)
  - Neuro Surgical Intensive Care Unit (Neuro SICU)
  - Surgical Intensive Care Unit (SICU)
  - Trauma SICU (TSICU)
intermediate:
  - Cardiology Surgery Intermediate
  - Hematology/Oncology Intermediate
  - Medicine/Cardiology Intermediate
  - Neuro Intermediate
  - Neuro Stepdown
  - Surgery/Vascular/Intermediate
recovery: [PACU]
ward:
  - Cardiac Surgery
  - Cardiology
  - Discharge Lounge
  - Hematology/Oncology
  - Med/Surg
  - Med/Surg/GYN
  - Med/Surg/Trauma
  - Medicine
  - Medicine/Cardiology
  - Neurology
  - Observation
  - Psychiatry
  - Surgery/Trauma
  - Transplant
  - Vascular
