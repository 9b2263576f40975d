# When each staged column of MIMIC-IV could first be known. Written from the database's documentation, not from the
# SQL in sources/. Each time is the earliest defensible one: a pipeline may wait longer, and never less.

ids: [subject_id, hadm_id, stay_id, transfer_id, micro_specimen_id, poe_id, discontinue_of_poe_id]

dictionaries:
  d_icd_diagnoses: [icd_code, icd_version, long_title]
  d_icd_procedures: [icd_code, icd_version, long_title]
  d_labitems: [itemid, label, fluid, category]
  d_items: [itemid, label, linksto, category, unitname]

tables:
  patients:
    columns: [gender, anchor_age, anchor_year, anchor_year_group]
    later:
      - {known: dod + INTERVAL 1 DAY, times: [dod]}

  admissions:
    known: admittime
    columns: [admittime, admission_type, admission_location, insurance, language, marital_status, race, edregtime]
    later:
      - {known: dischtime, times: [dischtime, deathtime], values: [discharge_location, hospital_expire_flag]}

  transfers:
    known: intime
    columns: [eventtype, careunit, intime]
    later:
      - {known: outtime, times: [outtime]}

  services:
    known: transfertime
    columns: [transfertime, curr_service]

  icustays:
    known: intime
    columns: [first_careunit, intime]
    later:
      - {known: outtime, times: [outtime], values: [last_careunit, los]}

  # Billing codes are assigned after discharge. A few admissions end before they start.
  diagnoses_icd:
    lookup: &discharges
      table: admissions
      by: [hadm_id]
      times: {discharge: "if(dischtime < admittime, admittime, dischtime)"}
    known: discharge
    columns: [seq_num, icd_code, icd_version]

  procedures_icd:
    lookup: *discharges
    known: discharge
    columns: [seq_num, chartdate, icd_code, icd_version]

  drgcodes:
    lookup: *discharges
    known: discharge
    columns: [drg_type, drg_code, drg_severity, drg_mortality]

  # charttime is the draw or the observation. storetime may come first, or be missing.
  labevents:
    known: &stored greatest(charttime, storetime)
    columns: [itemid, charttime, storetime, valuenum, valueuom]

  chartevents:
    known: *stored
    columns: [itemid, charttime, storetime, value, valuenum, valueuom]

  outputevents:
    known: *stored
    columns: [itemid, charttime, storetime, value, valueuom]

  emar:
    known: *stored
    columns: [charttime, storetime, medication, event_txt]

  microbiologyevents:
    known: coalesce(storetime, storedate + INTERVAL 1 DAY)
    columns: [chartdate, charttime, storedate, storetime, spec_type_desc, test_name, org_name]

  omr:
    known: chartdate + INTERVAL 1 DAY
    columns: [chartdate, seq_num, result_name, result_value]

  poe:
    known: ordertime
    columns: [ordertime, order_type, order_subtype, transaction_type]

  # A prescription has no entry time of its own, and a fifth are ordered after their start.
  prescriptions:
    lookup: {table: poe, by: [poe_id], times: {ordertime: ordertime}}
    known: greatest(starttime, ordertime)
    columns: [starttime, drug_type, drug, route]
    later:
      - {known: stoptime, times: [stoptime]}

  # The amount, duration and status describe the finished interval.
  inputevents:
    known: &started greatest(starttime, storetime)
    columns: [itemid, starttime, storetime, amountuom, rate, rateuom, patientweight]
    later:
      - {known: endtime, times: [endtime], values: [amount, statusdescription]}

  procedureevents:
    known: *started
    columns: [itemid, starttime, storetime]
    later:
      - {known: endtime, times: [endtime], values: [value, statusdescription]}
