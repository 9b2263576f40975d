# When each staged column of VitalDB could first be known. The table does not stamp its fields, so these are
# judgements from its documentation, not from the SQL in sources/. A pipeline may wait longer, and never less.

unit: second
ids: [caseid]
# A patient's cases cannot be put in order, and their number alone foretells death.
links: [subjectid]

tables:
  clinical_data:
    columns: [casestart, adm, age, sex, height, weight, bmi, asa, emop, department,
              preop_htn, preop_dm, preop_ecg, preop_pft, preop_hb, preop_plt, preop_pt, preop_aptt, preop_na, preop_k,
              preop_gluc, preop_alb, preop_ast, preop_alt, preop_bun, preop_cr,
              preop_ph, preop_hco3, preop_be, preop_pao2, preop_paco2, preop_sao2]
    later:
      # A prediction made at one of these moments knows that the moment has come.
      - {known: anestart - 1, times: [anestart]}
      - {known: opend - 1, times: [opend]}
      # In the room.
      - {known: opstart, times: [opstart], values: [cormack, airway, tubesize, dltubesize, lmasize]}
      # Planned before, but they record what was done. Lines can be added late.
      - known: opend - 1
        unless: {known_operation: "_cut > least(anestart, -fmod(-adm, 86400), 0)", planned_operation: "true"}
        values: [optype, opname]
      - {known: opend - 1, values: [approach, position, ane_type]}
      - {known: opend - 1, values: [iv1, iv2, aline1, aline2, cline1, cline2]}
      - known: opend - 1
        values: [intraop_ebl, intraop_uo, intraop_rbc, intraop_ffp, intraop_crystalloid, intraop_colloid, intraop_ppf,
                 intraop_mdz, intraop_ftn, intraop_rocu, intraop_vecu, intraop_eph, intraop_phe, intraop_epi, intraop_ca]
      # A placeholder time lies a century early, and dis is a midnight that may precede the end of surgery.
      - {known: "greatest(aneend, opend)", times: [aneend]}
      - {known: "greatest(caseend, opend)", times: [caseend]}
      - {known: "greatest(dis + 86400, caseend)", times: [dis], values: [dx, icu_days, death_inhosp]}

  # dt stamps the specimen. No turnaround is recorded, and half an hour is a floor.
  lab_data:
    known: dt + 30 * 60
    unless: {event_time: dt < _cut}
    columns: [dt, name, result]

  track_minutes:
    known: minute_end
    columns: [track, minute_end, mean, std, min, max]
