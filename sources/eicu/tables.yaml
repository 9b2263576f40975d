# eICU-CRD 2.0. An offset is minutes from the start of that unit stay.

patient:
  required: true
  unique: patientunitstayid
  patterns: {age: '> 89|[0-9]+', hospitaldischargestatus: 'Alive|Expired', unitdischargestatus: 'Alive|Expired'}
  filled: [patientunitstayid, patienthealthsystemstayid, uniquepid]
  columns:
    patientunitstayid: BIGINT
    patienthealthsystemstayid: BIGINT
    uniquepid: VARCHAR
    gender: VARCHAR
    age: VARCHAR
    ethnicity: VARCHAR
    hospitalid: BIGINT
    apacheadmissiondx: VARCHAR
    admissionheight: DOUBLE
    admissionweight: DOUBLE
    dischargeweight: DOUBLE
    hospitaladmitoffset: BIGINT
    hospitaladmitsource: VARCHAR
    hospitaldischargeyear: BIGINT
    hospitaldischargeoffset: BIGINT
    hospitaldischargelocation: VARCHAR
    hospitaldischargestatus: VARCHAR
    unittype: VARCHAR
    unitadmitsource: VARCHAR
    unitvisitnumber: BIGINT
    unitstaytype: VARCHAR
    unitdischargeoffset: BIGINT
    unitdischargelocation: VARCHAR
    unitdischargestatus: VARCHAR

admissiondx:
  required: true
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    admitdxenteredoffset: BIGINT
    admitdxpath: VARCHAR
    admitdxname: VARCHAR

admissiondrug:
  optional: [drugdosage, drugunit]
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    drugoffset: BIGINT
    drugenteredoffset: BIGINT
    drugname: VARCHAR
    drugdosage: DOUBLE
    drugunit: VARCHAR
    drughiclseqno: BIGINT

pasthistory:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    pasthistoryoffset: BIGINT
    pasthistoryenteredoffset: BIGINT
    pasthistorypath: VARCHAR

diagnosis:
  flags: {activeupondischarge: ['False', 'True']}
  required: true
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    diagnosisoffset: BIGINT
    diagnosisstring: VARCHAR
    icd9code: VARCHAR
    diagnosispriority: VARCHAR
    activeupondischarge: VARCHAR

treatment:
  required: true
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    treatmentoffset: BIGINT
    treatmentstring: VARCHAR

lab:
  optional: [labresulttext]
  required: true
  filled: [patientunitstayid]
  columns:
    labid: BIGINT
    patientunitstayid: BIGINT
    labresultoffset: BIGINT
    labresultrevisedoffset: BIGINT
    labname: VARCHAR
    labresult: DOUBLE
    labresulttext: VARCHAR
    labmeasurenamesystem: VARCHAR

microlab:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    culturetakenoffset: BIGINT
    culturesite: VARCHAR
    organism: VARCHAR

medication:
  optional: [dosage]
  flags: {drugordercancelled: ['No', 'Yes']}
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    drugorderoffset: BIGINT
    drugstartoffset: BIGINT
    drugstopoffset: BIGINT
    drugordercancelled: VARCHAR
    drugname: VARCHAR
    drughiclseqno: BIGINT
    dosage: VARCHAR
    routeadmin: VARCHAR

infusiondrug:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    infusionoffset: BIGINT
    drugname: VARCHAR
    drugrate: VARCHAR

intakeoutput:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    intakeoutputoffset: BIGINT
    intakeoutputentryoffset: BIGINT
    cellpath: VARCHAR
    celllabel: VARCHAR
    cellvaluenumeric: DOUBLE

respiratorycare:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    respcarestatusoffset: BIGINT
    airwaytype: VARCHAR
    ventstartoffset: BIGINT
    priorventstartoffset: BIGINT
    priorventendoffset: BIGINT

nursecharting:
  optional: [nursingchartcelltypevallabel]
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    nursingchartoffset: BIGINT
    nursingchartentryoffset: BIGINT
    nursingchartcelltypevallabel: VARCHAR
    nursingchartcelltypevalname: VARCHAR
    nursingchartvalue: VARCHAR

vitalaperiodic:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    observationoffset: BIGINT
    noninvasivesystolic: DOUBLE
    noninvasivediastolic: DOUBLE
    noninvasivemean: DOUBLE
    paop: DOUBLE
    cardiacoutput: DOUBLE
    svr: DOUBLE

vitalperiodic:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    observationoffset: BIGINT
    temperature: DOUBLE
    sao2: DOUBLE
    heartrate: DOUBLE
    respiration: DOUBLE
    cvp: DOUBLE
    etco2: DOUBLE
    systemicsystolic: DOUBLE
    systemicdiastolic: DOUBLE
    systemicmean: DOUBLE
    pasystolic: DOUBLE
    padiastolic: DOUBLE
    pamean: DOUBLE

apacheapsvar:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    intubated: BIGINT
    vent: BIGINT
    dialysis: BIGINT
    creatinine: DOUBLE
    albumin: DOUBLE
    heartrate: DOUBLE
    meanbp: DOUBLE

apachepatientresult:
  filled: [patientunitstayid]
  columns:
    patientunitstayid: BIGINT
    apacheversion: VARCHAR
    apachescore: BIGINT
    predictedhospitalmortality: DOUBLE
    actualhospitalmortality: VARCHAR
