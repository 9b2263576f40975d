# INSPIRE 1.3 to 1.4.2. Times are minutes from the midnight before the patient's first admission for an operation.

operations:
  required: true
  unique: op_id
  filled: [op_id, subject_id, hadm_id]
  patterns: {sex: 'F|M', asa: '[1-6]', emop: '0|1', icd10_pcs: '[0-9A-Z]{5}'}
  columns:
    op_id: BIGINT
    subject_id: BIGINT
    hadm_id: BIGINT
    case_id: BIGINT
    opdate: BIGINT
    age: DOUBLE
    sex: VARCHAR
    weight: DOUBLE
    height: DOUBLE
    asa: BIGINT
    emop: BIGINT
    department: VARCHAR
    icd10_pcs: VARCHAR
    orin_time: BIGINT
    orout_time: BIGINT
    opstart_time: BIGINT
    opend_time: BIGINT
    admission_time: BIGINT
    discharge_time: BIGINT
    anstart_time: BIGINT
    anend_time: BIGINT
    icuin_time: BIGINT
    icuout_time: BIGINT
    inhosp_death_time: BIGINT
    allcause_death_time: BIGINT

diagnosis:
  filled: [subject_id]
  codes: [icd10_cm]
  columns: {subject_id: BIGINT, chart_time: BIGINT, icd10_cm: VARCHAR}

labs: &measurements
  filled: [subject_id]
  columns: {subject_id: BIGINT, chart_time: BIGINT, item_name: VARCHAR, value: DOUBLE}

ward_vitals: *measurements

vitals:
  filled: [op_id, subject_id]
  columns: {op_id: BIGINT, subject_id: BIGINT, chart_time: BIGINT, item_name: VARCHAR, value: DOUBLE}

# Version 1.4.2 has a row for each ingredient. Older ones have up to three in a row.
medications:
  filled: [subject_id]
  optional: [drug_name2, drug_name3, atc_code2, atc_code3]
  columns:
    subject_id: BIGINT
    chart_time: BIGINT
    route: VARCHAR
    drug_name: VARCHAR
    drug_name2: VARCHAR
    drug_name3: VARCHAR
    atc_code: VARCHAR
    atc_code2: VARCHAR
    atc_code3: VARCHAR

# The unit of each item, which its rows do not carry.
parameters:
  required: true
  columns: {table: VARCHAR, label: VARCHAR, unit: VARCHAR}
