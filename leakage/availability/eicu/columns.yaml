# When each staged column of eICU-CRD could first be known. Written from the database's documentation, not from the
# SQL in sources/. Each time is the earliest defensible one: a pipeline may wait longer, and never less.

unit: minute
ids: [patientunitstayid, labid]
# A person's stays cannot be put in order, so nothing may be learnt by linking them.
links: [patienthealthsystemstayid, uniquepid]
same_stay: >-
  SELECT own.patientunitstayid AS own, other.patientunitstayid AS other,
    own.hospitaladmitoffset - other.hospitaladmitoffset AS begins
  FROM hidden.patient AS own JOIN hidden.patient AS other USING (patienthealthsystemstayid)
  WHERE own.patientunitstayid <> other.patientunitstayid

tables:
  patient:
    columns: [hospitalid, hospitaladmitoffset, hospitaladmitsource]
    later:
      - known: "0"
        unless: {demographics: "true"}
        values: [gender, age, ethnicity, admissionheight, admissionweight]
      - {known: "0", values: [unittype, unitadmitsource, unitvisitnumber, unitstaytype]}
      # The admission diagnosis may be entered up to 36 hours in. Only its procedure group is a declared exception.
      - {known: 36 * 60, values: [apacheadmissiondx]}
      - known: unitdischargeoffset
        times: [unitdischargeoffset]
        values: [unitdischargelocation, unitdischargestatus, dischargeweight]
      - known: hospitaldischargeoffset
        times: [hospitaldischargeoffset]
        values: [hospitaldischargeyear, hospitaldischargelocation, hospitaldischargestatus]

  admissiondx:
    known: admitdxenteredoffset
    unless:  # the operation has no date, so its day is taken to begin 24 hours before ICU admission
      known_operation: _cut > -24 * 60 AND regexp_matches(admitdxpath, '\|(Operative|Elective)\|')
      planned_operation: regexp_matches(admitdxpath, '\|(Operative|Elective)\|')
    columns: [admitdxenteredoffset, admitdxpath, admitdxname]

  admissiondrug:
    known: greatest(drugoffset, drugenteredoffset)
    unless: {event_time: drugoffset < _cut}
    columns: [drugoffset, drugenteredoffset, drugname, drugdosage, drugunit, drughiclseqno]

  # The exception covers the history taken on admission, not what is added later in the stay.
  pasthistory:
    known: greatest(pasthistoryoffset, pasthistoryenteredoffset)
    unless: {chronic_history: "coalesce(pasthistoryenteredoffset, pasthistoryoffset, 0) <= 24 * 60"}
    columns: [pasthistoryoffset, pasthistoryenteredoffset, pasthistorypath]

  diagnosis:
    lookup: {table: patient, times: {unitdischargeoffset: unitdischargeoffset}}
    known: diagnosisoffset
    columns: [diagnosisoffset, diagnosisstring, icd9code, diagnosispriority]
    later:
      - {known: unitdischargeoffset, values: [activeupondischarge]}

  treatment:
    known: treatmentoffset
    columns: [treatmentoffset, treatmentstring]

  # A revised result is a row of its own, so the earlier value stays until the revision is entered.
  lab:
    known: greatest(labresultoffset, labresultrevisedoffset)
    unless: {event_time: labresultoffset < _cut}
    columns: [labresultoffset, labresultrevisedoffset, labname, labresult, labresulttext, labmeasurenamesystem]

  # The result comes days after the culture and has no time.
  microlab:
    lookup: &hospital_discharges {table: patient, times: {hospitaldischargeoffset: hospitaldischargeoffset}}
    known: hospitaldischargeoffset
    columns: [culturetakenoffset, culturesite, organism]

  # An order offset of 0 stands for a blank.
  medication:
    known: greatest(nullif(drugorderoffset, 0), drugstartoffset)
    unless: {event_time: drugstartoffset < _cut}
    columns: [drugorderoffset, drugstartoffset, drugordercancelled, drugname, drughiclseqno, dosage, routeadmin]
    later:
      - {known: drugstopoffset, times: [drugstopoffset]}

  infusiondrug:
    known: infusionoffset
    columns: [infusionoffset, drugname, drugrate]

  intakeoutput:
    known: greatest(intakeoutputoffset, intakeoutputentryoffset)
    columns: [intakeoutputoffset, intakeoutputentryoffset, cellpath, celllabel, cellvaluenumeric]

  respiratorycare:
    known: respcarestatusoffset
    columns: [respcarestatusoffset, airwaytype]
    later:
      - {known: ventstartoffset, times: [ventstartoffset]}
      - {known: priorventstartoffset, times: [priorventstartoffset]}
      - {known: priorventendoffset, times: [priorventendoffset]}

  nursecharting:
    known: greatest(nursingchartoffset, nursingchartentryoffset)
    unless: {event_time: nursingchartoffset < _cut}
    columns: [nursingchartoffset, nursingchartentryoffset, nursingchartcelltypevallabel,
              nursingchartcelltypevalname, nursingchartvalue]

  vitalaperiodic:
    known: observationoffset
    columns: [observationoffset, noninvasivesystolic, noninvasivediastolic, noninvasivemean, paop, cardiacoutput, svr]

  vitalperiodic:
    known: observationoffset
    columns: [observationoffset, temperature, sao2, heartrate, respiration, cvp, etco2,
              systemicsystolic, systemicdiastolic, systemicmean, pasystolic, padiastolic, pamean]

  # The worst values of the first ICU day, with no offset of their own.
  apacheapsvar:
    known: 24 * 60
    columns: [intubated, vent, dialysis, creatinine, albumin, heartrate, meanbp]

  apachepatientresult:
    lookup: *hospital_discharges
    known: 24 * 60
    columns: [apacheversion, apachescore, predictedhospitalmortality]
    later:
      - {known: hospitaldischargeoffset, values: [actualhospitalmortality]}
