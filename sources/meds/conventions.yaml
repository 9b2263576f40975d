# MEDS names only birth and death. These are the codes that the common converters give to the rest: meds_etl for
# MIMIC-IV and for OMOP, and MEDS-Extract. A role under `events` in source.yaml replaces its line. * is any text.
admission: [MIMIC_IV_Admission/*, Visit/IP, Visit/ERIP, HOSPITAL_ADMISSION*]
discharge: [HOSPITAL_DISCHARGE*]
elective: ["*_Admission/ELECTIVE", "*_Admission/SURGICAL SAME DAY*", HOSPITAL_ADMISSION//ELECTIVE*, HOSPITAL_ADMISSION//SURGICAL SAME DAY*]
emergency: [MIMIC_IV_Admission/*, Visit/ERIP, HOSPITAL_ADMISSION//*]  # unless it is elective
icu: ["MIMIC_IV_Transfer/*CU)", ICU_ADMISSION*]
operation: []  # beside the operating-room codes of ICD-9-CM and ICD-10-PCS
female: ["*Gender/F", GENDER//F]
male: ["*Gender/M", GENDER//M]
medication: [NDC/*, RxNorm/*, RxNorm Extension/*, MIMIC_IV_Drug/*, MEDICATION//START//*, MEDICATION//*//Administered]
