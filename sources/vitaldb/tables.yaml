# VitalDB 1.0.0. Times are seconds from the start of the case's recording.

clinical_data:
  required: true
  unique: caseid
  patterns: {age: '>89|[0-9]+(\.[0-9]+)?', sex: 'F|M', asa: '[1-6]', emop: '0|1', death_inhosp: '0|1'}
  filled: [caseid, subjectid]
  columns:
    caseid: BIGINT
    subjectid: BIGINT
    casestart: DOUBLE
    caseend: DOUBLE
    anestart: DOUBLE
    aneend: DOUBLE
    opstart: DOUBLE
    opend: DOUBLE
    adm: DOUBLE
    dis: DOUBLE
    icu_days: BIGINT
    death_inhosp: BIGINT
    age: VARCHAR
    sex: VARCHAR
    height: DOUBLE
    weight: DOUBLE
    bmi: DOUBLE
    asa: BIGINT
    emop: BIGINT
    department: VARCHAR
    optype: VARCHAR
    dx: VARCHAR
    opname: VARCHAR
    approach: VARCHAR
    position: VARCHAR
    ane_type: VARCHAR
    preop_htn: BIGINT
    preop_dm: BIGINT
    preop_ecg: VARCHAR
    preop_pft: VARCHAR
    preop_hb: DOUBLE
    preop_plt: DOUBLE
    preop_pt: DOUBLE
    preop_aptt: DOUBLE
    preop_na: DOUBLE
    preop_k: DOUBLE
    preop_gluc: DOUBLE
    preop_alb: DOUBLE
    preop_ast: DOUBLE
    preop_alt: DOUBLE
    preop_bun: DOUBLE
    preop_cr: DOUBLE
    preop_ph: DOUBLE
    preop_hco3: DOUBLE
    preop_be: DOUBLE
    preop_pao2: DOUBLE
    preop_paco2: DOUBLE
    preop_sao2: DOUBLE
    cormack: VARCHAR
    airway: VARCHAR
    tubesize: DOUBLE
    dltubesize: VARCHAR
    lmasize: DOUBLE
    iv1: VARCHAR
    iv2: VARCHAR
    aline1: VARCHAR
    aline2: VARCHAR
    cline1: VARCHAR
    cline2: VARCHAR
    intraop_ebl: DOUBLE
    intraop_uo: DOUBLE
    intraop_rbc: DOUBLE
    intraop_ffp: DOUBLE
    intraop_crystalloid: DOUBLE
    intraop_colloid: DOUBLE
    intraop_ppf: DOUBLE
    intraop_mdz: DOUBLE
    intraop_ftn: DOUBLE
    intraop_rocu: DOUBLE
    intraop_vecu: DOUBLE
    intraop_eph: DOUBLE
    intraop_phe: DOUBLE
    intraop_epi: DOUBLE
    intraop_ca: DOUBLE

lab_data:
  filled: [caseid, name]
  columns:
    caseid: BIGINT
    dt: DOUBLE
    name: VARCHAR
    result: DOUBLE

track_minutes:
  columns:
    caseid: BIGINT
    track: VARCHAR
    minute_end: BIGINT
    mean: DOUBLE
    std: DOUBLE
    min: DOUBLE
    max: DOUBLE
