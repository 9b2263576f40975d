# When each staged column of INSPIRE could first be known. The operations table does not stamp its fields, so these are
# judgements from its documentation, not from the SQL in sources/. A pipeline may wait longer, and never less.
# Minute 0 is a midnight, so a day begins at each multiple of 1440.

unit: minute
ids: [subject_id, hadm_id, op_id, case_id]

dictionaries:
  parameters: [table, label, unit]

tables:
  # That there is another operation, even on the same day, is news until it starts.
  operations:
    known: least(anstart_time, opstart_time) - 1
    unless: {own_encounter: op_id = _encounter}
    columns: [opdate, admission_time, age, sex, weight, height, asa, emop, department]
    later:
      # A prediction made at one of these moments knows that the moment has come.
      - {known: orin_time - 1, times: [orin_time]}
      - {known: anstart_time - 1, times: [anstart_time]}
      - {known: opstart_time - 1, times: [opstart_time]}
      - {known: opend_time, times: [opend_time]}
      - {known: anend_time, times: [anend_time]}
      - {known: orout_time, times: [orout_time]}
      # Planned before, but it records what was done.
      - known: greatest(opend_time, orout_time)
        unless: {known_operation: "least(opdate, anstart_time, opstart_time) < _cut", planned_operation: "true"}
        values: [icd10_pcs]
      - {known: icuin_time, times: [icuin_time], is_certain: false}
      - {known: icuout_time, times: [icuout_time]}
      # A date, whatever time it shows. It cannot precede the operation.
      - known: >-
          if(discharge_time IS NULL, NULL,
          1440 * floor(greatest(discharge_time, least(anstart_time, opstart_time)) / 1440) + 1440)
        times: [discharge_time]
      - {known: inhosp_death_time, times: [inhosp_death_time], is_certain: false}
      # The midnight before the death was registered, which can precede the death itself.
      - {known: "greatest(allcause_death_time + 1440, inhosp_death_time)", times: [allcause_death_time], is_certain: false}

  # A midnight. The makers advise against using an admission's diagnoses during it.
  diagnosis:
    known: >-
      greatest(1440 * floor(chart_time / 1440) + 1440, (
      SELECT max(ends) FROM (
      SELECT subject_id, least(anstart_time, opstart_time) AS started,
      1440 * floor(least(admission_time, started) / 1440) AS begins,
      1440 * floor(greatest(coalesce(discharge_time, 1e12), started) / 1440) + 1440 AS ends
      FROM hidden.operations WHERE started IS NOT NULL) AS stay
      WHERE stay.subject_id = real.subject_id AND real.chart_time >= begins AND real.chart_time < ends))
    columns: [chart_time, icd10_cm]

  # Probably the specimen's time. No turnaround is recorded, and half an hour is a floor.
  labs:
    known: chart_time + 30
    unless: &event_time {event_time: chart_time < _cut}
    columns: &measured [chart_time, item_name, value]

  # Times are rounded to 5 minutes in an unknown direction, so a row must be at least that old.
  ward_vitals: {known: chart_time + 4, unless: *event_time, columns: *measured}
  vitals: {known: chart_time + 4, unless: *event_time, columns: *measured}
  medications:
    known: chart_time + 4
    unless: *event_time
    columns: [chart_time, route, drug_name, drug_name2, drug_name3, atc_code, atc_code2, atc_code3]
