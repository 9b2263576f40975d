# Mistakes to plant in the real pipeline, one at a time. Each edit is [file, text that it holds once, replacement].
# `check` must block the build, and its result must say `says`. docs/leakage.md lists the same mistakes.

availability rule:
  - mistake: A lab counts from its draw, not from its result
    cohort: dpwm_mimic
    edits: [[sources/mimic/events/labevents.sql, "known_at(charttime, storetime, report_delay())", charttime]]
    says: labevents rows
  - mistake: The index stay's diagnoses count from its admission
    cohort: pop_mimic
    settings: {timing: {index_diagnoses: true}}
    says: diagnoses_icd rows
  - mistake: The code for ventilation over 96 hours counts from its first day
    cohort: vr_pred
    edits:
      - - sources/mimic/events/procedures_icd.sql
        - getvariable('dated_procedures')
        - icd_code IN ('9672', '5A1955Z')
    says: procedures_icd rows
  - mistake: An infusion carries its final total from its start
    cohort: vr_pred
    edits: [[sources/mimic/events/inputevents.sql, "starttime AS time,", "starttime AS time, amount AS value,"]]
    says: inputevents.amount
  - mistake: A medication counts from its start, though it was ordered later
    cohort: dpwm_eicu
    edits: [[sources/eicu/events/medication.sql, at_minute(drugorderoffset), time]]
    says: medication rows
  - mistake: A revised eICU lab replaces the value that was known at the time
    cohort: dpwm_eicu
    edits:
      - - sources/eicu/events/lab.sql
        - "labname, labresult, labmeasurenamesystem, labresultrevisedoffset,"
        - >-
          labname, labmeasurenamesystem, labresultrevisedoffset, arg_max(labresult, labresultrevisedoffset)
          OVER (PARTITION BY patientunitstayid, labname, labresultoffset) AS labresult,
    says: lab rows
  - mistake: APACHE's worst creatinine of the first ICU day counts as a baseline
    cohort: dpwm_eicu
    edits:
      - - sources/eicu/events/patient.sql
        - "FROM sizes JOIN"
        - "FROM (FROM sizes UNION ALL SELECT patientunitstayid, 'creatinine', creatinine FROM apacheapsvar) JOIN"
    says: apacheapsvar rows
  - mistake: VitalDB's intraoperative totals count before surgery
    cohort: dpwm_vitaldb
    edits: [[sources/vitaldb/events/clinical_data.sql, ended AS seconds, assessed AS seconds]]
    says: clinical_data.intraop_ebl
  - mistake: Resampling looks ahead, stamping a minute's summary at its start
    cohort: dpwm_vitaldb_intraop
    edits: [[sources/vitaldb/events/track_minutes.sql, "at_second(minute_end)", "at_second(minute_end - 60)"]]
    says: track_minutes rows

events:
  - mistake: History takes the diagnoses of every other admission, later ones too
    cohort: dpwm_mimic
    edits:
      - - sources/mimic/events/diagnoses_icd.sql
        - JOIN discharges USING (subject_id, hadm_id)
        - >-
          JOIN (
            SELECT * REPLACE (min(discharged_at) OVER (PARTITION BY subject_id) AS discharged_at) FROM discharges
          ) USING (subject_id, hadm_id)
    says: diagnoses_icd rows
  - mistake: A patient's count of operations is an input
    cohort: dpwm_vitaldb
    edits:
      - - sources/vitaldb/events/clinical_data.sql
        - "SELECT caseid, opstart AS seconds,"
        - >-
          SELECT caseid, assessed AS seconds, 'encounter/operations' AS code,
          count(*) OVER (PARTITION BY subjectid) AS value FROM cases
          UNION ALL BY NAME SELECT caseid, opstart AS seconds,
    says: other patients or stays
  - mistake: Whether an arterial line was placed counts before surgery
    cohort: dpwm_vitaldb
    edits:
      - - sources/vitaldb/events/clinical_data.sql
        - CASE WHEN preop_dm = 1
        - CASE WHEN aline1 IS NOT NULL THEN 'procedure/arterial_line' END, CASE WHEN preop_dm = 1
    says: clinical_data.aline1
  - mistake: The window for labs is shorter for patients who go on to die
    cohort: pop_mimic
    edits:
      - - sources/mimic/events/labevents.sql
        - WHERE subject_id IN (FROM timelines)
        - >-
          JOIN patients USING (subject_id)
          WHERE subject_id IN (FROM timelines) AND coalesce(charttime < dod - INTERVAL 30 DAYS, true)
    says: patients.dod
  - mistake: Events are chosen by the sample's label
    cohort: dpwm_vitaldb
    edits:
      - - features/visibility.sql
        - WHERE available_at < cut
        - WHERE timeline_id NOT IN (SELECT timeline_id FROM samples WHERE label_mortality = 1) AND available_at < cut
    says: label_mortality

visibility rule:
  - mistake: An event at exactly the prediction time is visible
    cohort: pop_mimic
    edits: [[features/visibility.sql, available_at < cut, available_at <= cut]]
    check: cutoff
    says: events not known before

features:
  - mistake: A missing value takes the mean of all samples, test ones included
    cohort: pop_mimic
    edits:
      - - features/scores.sql
        - "SELECT\n    *,\n    rcri("
        - "SELECT * REPLACE (coalesce(lactate_last, round(avg(lactate_last) OVER (), 6)) AS lactate_last), rcri("
    says: lactate_last

prediction time:
  - mistake: The cut falls at the end of the operation's day
    cohort: pop_mimic
    edits:
      - - cohorts/specs/mimic_operations.sql
        - surgery.operated_at AS prediction_time
        - day_end(surgery.operated_at) AS prediction_time
    check: prediction_time
    says: later than their anchor
  - mistake: The start of the recording is taken to precede anaesthesia
    cohort: dpwm_vitaldb
    edits: [[cohorts/blocks/vitaldb.sql, "least(case_time(anestart), case_time(0))", "case_time(0)"]]
    check: prediction_time
    says: later than their anchor
  - mistake: The last ICU discharge stands in for the first
    cohort: vr_pred
    edits:
      - - cohorts/specs/valve_replacements.sql
        - FROM icu_stays WHERE stay_number = 1
        - FROM icu_stays QUALIFY stay_number = max(stay_number) OVER (PARTITION BY encounter_id)
    check: prediction_time
    says: later than their anchor

declared exception:
  - mistake: Age is taken at the patient's death or last discharge
    cohort: pop_mimic
    edits:
      - - cohorts/blocks/mimic.sql
        - year(admittime) - anchor_year AS age
        - year(coalesce(dod, max(dischtime) OVER (PARTITION BY subject_id))) - anchor_year AS age
    check: declared_exceptions
    says: declared_age
  - mistake: The procedure group carries the surgical approach
    cohort: dpwm_vitaldb
    edits:
      - - cohorts/blocks/vitaldb.sql
        - "    department,\n    procedure_group,"
        - department, procedure_group || '_' || approach AS procedure_group,
    check: declared_exceptions
    says: declared_procedure_group

labels:
  - mistake: Admissions are ordered by id, so an earlier one counts as a readmission
    cohort: pop_mimic
    edits:
      - - cohorts/outcomes/mimic/readmission.sql
        - later.admitted_at > greatest(survivors.admitted_at, survivors.discharged_at)
        - later.encounter_id > survivors.encounter_id
      - [cohorts/outcomes/mimic/readmission.sql, "later.admitted_at < followed_from", "false"]
    check: outcome_after_prediction
    says: began before the prediction time
  - mistake: A label is defined by a value that is also an input
    cohort: dpwm_vitaldb
    edits:
      - - cohorts/blocks/vitaldb.sql
        - death_inhosp = 1 AS died_in_hospital
        - asa >= 3 AS died_in_hospital
    check: label_not_in_features
    says: asa is a near copy of label_mortality

split:
  - mistake: Operations are split at random, not patients
    cohort: dpwm_vitaldb
    settings: {split: {unit: case}}
    check: patient_split
    says: patients in more than one split
  - mistake: Folds are dealt by operation, though the holdout split is by patient
    cohort: dpwm_vitaldb
    edits:
      - [cohorts/splitting/stratified.sql, "CASE place % getvariable('folds')", "CASE sample_id % getvariable('folds')"]
    check: patient_split
    says: two roles in one fold
  - mistake: The case's id is taken for the patient's
    cohort: dpwm_vitaldb
    edits: [[cohorts/blocks/vitaldb.sql, subjectid AS subject_id, caseid AS subject_id]]
    check: patient_identity
    says: more than one subject_id
  - mistake: A training patient's operations of the test years stay in training
    cohort: dpwm_mimic
    edits:
      - [cohorts/splitting/temporal.sql, period_of(real_year) AS period_split, period_of(first_year) AS period_split]
      - [cohorts/splitting/temporal.sql, WHERE period_of(real_year) = period_of(first_year), ""]
    check: temporal_order
    says: no later than
  - mistake: eICU is split for training like any other source
    cohort: dpwm_eicu
    edits: [[cohorts/splitting/stratified.sql, "WHEN 'external' THEN 'test'", ""]]
    check: external_only
    says: outside the test split
