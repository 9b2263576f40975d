# MIMIC-IV's care units by kind. Any other name becomes `other` and is counted.
care_unit_kinds:
  columns: [kind, careunit]
  rows:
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
      - Surgical Intermediate
    recovery: [PACU]
    ward:
      - Cardiac Surgery
      - Cardiology
      - Discharge Lounge
      - Hematology/Oncology
      - Labor & Delivery
      - Med/Surg
      - Med/Surg/GYN
      - Med/Surg/Trauma
      - Medical/Surgical (Gynecology)
      - Medicine
      - Medicine/Cardiology
      - Neurology
      - Observation
      - Obstetrics (Postpartum & Antepartum)
      - Obstetrics Antepartum
      - Obstetrics Postpartum
      - Oncology
      - Psychiatry
      - Surgery
      - Surgery/Pancreatic/Biliary/Bariatric
      - Surgery/Trauma
      - Thoracic Surgery
      - Transplant
      - Vascular

# MIMIC-IV items that only the labels read. The lists are model-labelled, and checked against mimic-code's concepts.
label_items:
  columns: [meaning, itemid]
  rows:
    # procedureevents
    dialysis: [225441, 225802, 225803, 225805, 225809, 225955]
    ventilation: [225792]
    intubation: [224385]
    extubation: [227194, 225468, 225477]
    cardiac_arrest: [225466]
    respiratory_arrest: [225475]

    # outputevents
    irrigant_in: [227488]
    irrigant_out: [227489]

    # chartevents. Dialysis counts by what is charted only while it runs, and not by the care of its catheter.
    dialysis_setting: [224144, 224153, 224154, 224191, 225806, 225807, 226457, 226499, 227290, 228005, 228006]
    peritoneal_catheter: [225965]
    oxygen_device: [226732]
    tube: [223837, 223838, 224415, 224832]
    ventilator_mode: [223849, 229314]
    set_tidal_volume: [224684]
