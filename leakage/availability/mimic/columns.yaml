# When each staged column of MIMIC-IV could first be known. Written from the database's documentation, not from the
# SQL in sources/. Each time is the earliest defensible one: a pipeline may wait longer, and never less.

ids: [subject_id, hadm_id, stay_id, transfer_id, specimen_id, micro_specimen_id, poe_id, discontinue_of_poe_id]

dictionaries:
  d_icd_diagnoses: [icd_code, icd_version, long_title]
  d_icd_procedures: [icd_code, icd_version, long_title]
  d_labitems: [itemid, label, fluid, category]
  d_items: [itemid, label, linksto, category, unitname]

tables:
  patients:
    columns: [gender, anchor_age, anchor_year, anchor_year_group]
    later:
      - {known: dod + INTERVAL 1 DAY, times: [dod], is_certain: false}

  admissions:
    known: admittime
    unless:
      own_encounter: hadm_id = _encounter
      index_diagnoses: date_trunc('day', admittime) - INTERVAL 1 SECOND < _cut
    columns: []
    later:
      - {known: admittime, unless: {planned_operation: "true"}, starts: [admittime]}
      - {known: admittime, unless: {urgency: "true"}, values: [admission_type]}
      - {known: admittime, unless: {demographics: "true"}, values: [race]}
      - {known: admittime, values: [admission_location, insurance, language, marital_status]}
      - {known: "least(edregtime, admittime)", times: [edregtime], is_certain: false}
      # A few admissions end before they start, or before their death.
      - {known: "if(dischtime < admittime, admittime, dischtime)", times: [dischtime]}
      - known: greatest(admittime, deathtime, coalesce(dischtime, 'infinity'))
        times: [deathtime]
        values: [discharge_location, hospital_expire_flag]
        is_certain: false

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
      times: {discharge: "if(dischtime < admittime, admittime, dischtime)", admission: admittime}
    known: discharge
    unless: {index_diagnoses: "date_trunc('day', admission) - INTERVAL 1 SECOND < _cut"}
    columns: [seq_num, icd_code, icd_version]

  procedures_icd:
    lookup: *discharges
    known: discharge
    unless:
      dated_procedures: chartdate + INTERVAL 1 DAY < _cut
      known_operation: >-
        chartdate < _cut
        AND (icd_code, icd_version) IN (SELECT (icd_code, icd_version) FROM memory.procedure_codes WHERE is_operation)
      planned_operation: >-
        hadm_id = _encounter AND chartdate <= _operated_at
        AND (icd_code, icd_version) IN (SELECT (icd_code, icd_version) FROM memory.procedure_codes WHERE is_operation)
    columns: [chartdate, icd_code, icd_version]
    later:
      - {known: discharge, values: [seq_num]}

  drgcodes:
    lookup: *discharges
    known: discharge
    columns: [drg_type, drg_code, drg_severity, drg_mortality]

  # charttime is the draw or the observation. storetime may come first, or be missing. A specimen's type is a row
  # like any other, with its own storetime.
  labevents:
    known: &stored greatest(charttime, storetime)
    unless: &charted {event_time: charttime < _cut}
    columns: [itemid, charttime, storetime, value, valuenum, valueuom, comments]

  chartevents:
    known: *stored
    unless: *charted
    columns: [itemid, charttime, storetime, value, valuenum, valueuom]

  outputevents:
    known: *stored
    unless: *charted
    columns: [itemid, charttime, storetime, value, valueuom]

  emar:
    known: *stored
    unless: *charted
    columns: [charttime, storetime, medication, event_txt]

  microbiologyevents:
    known: coalesce(storetime, storedate + INTERVAL 1 DAY)
    columns: [chartdate, charttime, storedate, storetime, spec_type_desc, test_name, org_name]

  omr:
    known: chartdate + INTERVAL 1 DAY
    columns: [chartdate, seq_num, result_name, result_value]

  # By event time a prescription counts from its start, and with it whether its order only changed another.
  poe:
    lookup: {table: prescriptions, by: [poe_id], times: {started: starttime}}
    known: ordertime
    unless: {event_time: started < _cut}
    columns: [ordertime, order_type, order_subtype, transaction_type]

  # A prescription has no entry time of its own, and a fifth are ordered after their start.
  prescriptions:
    lookup: {table: poe, by: [poe_id], times: {ordertime: ordertime}}
    known: greatest(starttime, ordertime)
    unless: &begun {event_time: starttime < _cut}
    columns: [starttime, drug_type, drug, dose_val_rx, dose_unit_rx, route]
    later:
      - {known: stoptime, times: [stoptime]}

  # The amount, duration and status describe the finished interval.
  inputevents:
    known: &started greatest(starttime, storetime)
    unless: *begun
    columns: [itemid, starttime, storetime, amountuom, rate, rateuom, patientweight]
    later:
      - {known: endtime, times: [endtime], values: [amount, statusdescription]}

  procedureevents:
    known: *started
    unless: *begun
    columns: [itemid, starttime, storetime]
    later:
      - {known: endtime, times: [endtime], values: [value, statusdescription]}
