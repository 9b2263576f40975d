# MIMIC-IV 2.2 to 3.1, which share these columns. Dates are staged as their midnight.
# Staging time grows with every column of labevents and chartevents, so they hold only what is used.

patients:
  patterns: {gender: 'F|M'}
  dates: [dod]
  required: true
  unique: subject_id
  filled: [subject_id, anchor_age, anchor_year]
  columns:
    subject_id: BIGINT
    gender: VARCHAR
    anchor_age: BIGINT
    anchor_year: BIGINT
    anchor_year_group: VARCHAR
    dod: TIMESTAMP

admissions:
  patterns: {admission_type: '[A-Z .]+', hospital_expire_flag: '0|1'}
  required: true
  unique: hadm_id
  filled: [subject_id, hadm_id, admittime]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    admittime: TIMESTAMP
    dischtime: TIMESTAMP
    deathtime: TIMESTAMP
    admission_type: VARCHAR
    admission_location: VARCHAR
    discharge_location: VARCHAR
    insurance: VARCHAR
    language: VARCHAR
    marital_status: VARCHAR
    race: VARCHAR
    edregtime: TIMESTAMP
    hospital_expire_flag: BIGINT

transfers:
  required: true
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    transfer_id: BIGINT
    eventtype: VARCHAR
    careunit: VARCHAR
    intime: TIMESTAMP
    outtime: TIMESTAMP

services:
  filled: [subject_id, hadm_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    transfertime: TIMESTAMP
    curr_service: VARCHAR

diagnoses_icd:
  patterns: {icd_version: '9|10'}
  required: true
  codes: [icd_code]
  filled: [subject_id, hadm_id, icd_version]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    seq_num: BIGINT
    icd_code: VARCHAR
    icd_version: BIGINT

procedures_icd:
  patterns: {icd_version: '9|10'}
  dates: [chartdate]
  required: true
  codes: [icd_code]
  filled: [subject_id, hadm_id, chartdate, icd_version]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    seq_num: BIGINT
    chartdate: TIMESTAMP
    icd_code: VARCHAR
    icd_version: BIGINT

drgcodes:
  widths: {drg_code: 3}
  filled: [subject_id, hadm_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    drg_type: VARCHAR
    drg_code: VARCHAR
    drg_severity: BIGINT
    drg_mortality: BIGINT

d_icd_diagnoses:
  varied: [icd_code, long_title]
  codes: [icd_code]
  filled: [icd_code, icd_version]
  columns:
    icd_code: VARCHAR
    icd_version: BIGINT
    long_title: VARCHAR

d_icd_procedures:
  varied: [icd_code, long_title]
  codes: [icd_code]
  filled: [icd_code, icd_version]
  columns:
    icd_code: VARCHAR
    icd_version: BIGINT
    long_title: VARCHAR

d_labitems:
  required: true
  unique: itemid
  filled: [itemid]
  columns:
    itemid: BIGINT
    label: VARCHAR
    fluid: VARCHAR
    category: VARCHAR

labevents:
  required: true
  optional: [specimen_id, value, comments]
  filled: [subject_id, itemid]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    specimen_id: BIGINT
    itemid: BIGINT
    charttime: TIMESTAMP
    storetime: TIMESTAMP
    value: VARCHAR
    valuenum: DOUBLE
    valueuom: VARCHAR
    comments: VARCHAR

microbiologyevents:
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    micro_specimen_id: BIGINT
    chartdate: TIMESTAMP
    charttime: TIMESTAMP
    storedate: TIMESTAMP
    storetime: TIMESTAMP
    spec_type_desc: VARCHAR
    test_name: VARCHAR
    org_name: VARCHAR

omr:
  dates: [chartdate]
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    chartdate: TIMESTAMP
    seq_num: BIGINT
    result_name: VARCHAR
    result_value: VARCHAR

prescriptions:
  optional: [dose_val_rx, dose_unit_rx]
  varied: [poe_id]
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    poe_id: VARCHAR
    starttime: TIMESTAMP
    stoptime: TIMESTAMP
    drug_type: VARCHAR
    drug: VARCHAR
    dose_val_rx: VARCHAR
    dose_unit_rx: VARCHAR
    route: VARCHAR

poe:
  varied: [poe_id, discontinue_of_poe_id]
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    poe_id: VARCHAR
    ordertime: TIMESTAMP
    order_type: VARCHAR
    order_subtype: VARCHAR
    transaction_type: VARCHAR
    discontinue_of_poe_id: VARCHAR

emar:
  filled: [subject_id]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    poe_id: VARCHAR
    charttime: TIMESTAMP
    storetime: TIMESTAMP
    medication: VARCHAR
    event_txt: VARCHAR

d_items:
  required: true
  unique: itemid
  filled: [itemid]
  columns:
    itemid: BIGINT
    label: VARCHAR
    linksto: VARCHAR
    category: VARCHAR
    unitname: VARCHAR

icustays:
  required: true
  unique: stay_id
  filled: [subject_id, hadm_id, stay_id, intime]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    stay_id: BIGINT
    first_careunit: VARCHAR
    last_careunit: VARCHAR
    intime: TIMESTAMP
    outtime: TIMESTAMP
    los: DOUBLE

chartevents:
  grouped_by: itemid
  filled: [subject_id, itemid]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    itemid: BIGINT
    charttime: TIMESTAMP
    storetime: TIMESTAMP
    value: VARCHAR
    valuenum: DOUBLE
    valueuom: VARCHAR

inputevents:
  filled: [subject_id, itemid]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    stay_id: BIGINT
    itemid: BIGINT
    starttime: TIMESTAMP
    endtime: TIMESTAMP
    storetime: TIMESTAMP
    amount: DOUBLE
    amountuom: VARCHAR
    rate: DOUBLE
    rateuom: VARCHAR
    patientweight: DOUBLE
    statusdescription: VARCHAR

outputevents:
  filled: [subject_id, itemid]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    stay_id: BIGINT
    itemid: BIGINT
    charttime: TIMESTAMP
    storetime: TIMESTAMP
    value: DOUBLE
    valueuom: VARCHAR

procedureevents:
  filled: [subject_id, itemid]
  columns:
    subject_id: BIGINT
    hadm_id: BIGINT
    stay_id: BIGINT
    itemid: BIGINT
    starttime: TIMESTAMP
    endtime: TIMESTAMP
    storetime: TIMESTAMP
    value: DOUBLE
    statusdescription: VARCHAR
