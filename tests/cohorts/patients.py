"""Made-up patients, each a few raw rows, built into one cohort so that a test module pays for one build."""

from collections import defaultdict
from datetime import datetime, timedelta

import polars as pl

from periop.cohorts.build import create_cohort
from periop.cohorts.spec import CohortSpec, load_specs
from periop.sources.schema import tables
from tests.raw import raw

SPECS = load_specs()
CHOLECYSTECTOMY, AORTIC_VALVE = "5123", "3521"


def at(day, hour=0):
    """Day 0 is the operation's."""
    return datetime(2150, 1, 10) + timedelta(days=day, hours=hour)


def changed(name, **settings):
    return SPECS[name].model_copy(update={"settings": SPECS[name].settings.changed(settings)})


def own(query, source="mimic", **fields):
    usual = {"criteria": {"all": "Everyone"}, "labels": {"mine": {"description": "Mine"}}}
    return CohortSpec(name="own", source=source, description="Own", sql="own.sql", query=query, **usual | fields)


def raw_frames(source, patients):
    rows = defaultdict(list)
    for number, facts in enumerate(patients.values(), 1):
        for table, row in ROWS[source](number, facts):
            rows[table].append({key: value for key, value in row.items() if key in tables(source)[table].columns})
    return {table: pl.DataFrame(listed, infer_schema_length=None) for table, listed in rows.items()}


class Built:
    """A cohort of named patients. `built[name]` is the patient's first sample, or None if they have none."""

    def __init__(self, spec, patients, **shared):
        self.ids = {name: number for number, name in enumerate(patients, 1)}
        with raw(spec.source, **raw_frames(spec.source, patients), **shared) as db:
            self.summary = create_cohort(db, spec)
            self.samples, self.outcomes, self.folds = (db.table(n).pl() for n in ("samples", "outcomes", "folds"))

    def samples_of(self, name):
        return self.samples.filter(pl.col("encounter_id") // 10 == self.ids[name]).sort("sample_id")

    def __getitem__(self, name):
        return next(self.samples_of(name).iter_rows(named=True), None)

    def outcome(self, name, label):
        return self.outcomes.filter(sample_id=self[name]["sample_id"], label=label).row(0, named=True)

    def removed(self, words):
        [step] = [step for step in self.summary.attrition if words in step.criterion]
        return step.removed


def _mimic_rows(number, facts):
    """Unless a fact says otherwise: aged 60, in hospital from day -9 to 10, with a cholecystectomy on day 0."""
    given = {table for table, row in facts if not row.get("stay")}
    usual = [person(), admission(), procedure(CHOLECYSTECTOMY)]
    for table, row in [*facts, *(fact for fact in usual if fact[0] not in given), diagnosis("57400", seq_num=9)]:
        ids = {"subject_id": number, "hadm_id": 10 * number + row.get("stay", 0)}
        yield table, ids | row


def _eicu_rows(number, facts):
    """Unless a fact says otherwise: one elective operative stay with a problem list, ending alive on day 10."""
    given = {table for table, row in facts if not row.get("stay")}
    usual = [unit_stay(), operative(), problem("surgery|general|post-op", hour=1)]
    for table, row in [*facts, *(fact for fact in usual if fact[0] not in given)]:
        ids = {"patientunitstayid": 10 * number + row.get("stay", 0), "uniquepid": f"001-{number}"}
        yield table, ids | {"patienthealthsystemstayid": 10 * number + row.get("hospital_stay", 0)} | row


def _vitaldb_rows(number, facts):
    for table, row in facts:
        yield table, {"subjectid": number, "caseid": 10 * number + row.get("stay", 0)} | row


ROWS = {"mimic": _mimic_rows, "eicu": _eicu_rows, "vitaldb": _vitaldb_rows}


def person(**columns):
    return "patients", {"anchor_age": 60, "anchor_year": 2150, "anchor_year_group": "2014 - 2016"} | columns


def admission(start=-9, end=10, **columns):
    times = {"admittime": at(start, 8), "dischtime": at(end, 15)}
    return "admissions", times | {"admission_type": "ELECTIVE", "hospital_expire_flag": 0} | columns


def death_in_hospital(day, hour=12):
    return admission(dischtime=at(day, hour), deathtime=at(day, hour), hospital_expire_flag=1)


def procedure(code, day=0, **columns):
    return "procedures_icd", {
        "icd_code": code,
        "icd_version": 9 if len(code) < 5 else 10,
        "chartdate": at(day),
    } | columns


def diagnosis(code, **columns):
    version = 9 if code[0] in "0123456789V" else 10
    return "diagnoses_icd", {"icd_code": code, "icd_version": version, "seq_num": 2} | columns


def icu(entered, left, **columns):
    return "icustays", {"intime": entered, "outtime": left} | columns


def lab(itemid, time, value):
    return "labevents", {"itemid": itemid, "charttime": time, "valuenum": float(value), "hadm_id": None}


def creatinine(time, value):
    return lab(50912, time, value)


def bedside(itemid, start, end=None):
    return "procedureevents", {"itemid": itemid, "starttime": start, "endtime": end or start}


def charted(itemid, time, value):
    number = None if isinstance(value, str) else float(value)
    return "chartevents", {"itemid": itemid, "charttime": time, "value": str(value), "valuenum": number}


def unit_stay(**columns):
    usual = {"age": "60", "hospitaladmitoffset": -60, "unitdischargeoffset": 1000, "unitstaytype": "admit"}
    return "patient", usual | {"hospitaldischargeoffset": 14400, "hospitaldischargestatus": "Alive"} | columns


def second_stay(starts, **columns):
    return unit_stay(stay=1, hospitaladmitoffset=-60 - starts, hospitaldischargeoffset=14400 - starts, **columns)


def operative(kind="Operative", **columns):
    path = f"admission diagnosis|All Diagnosis|{kind}|Diagnosis|Gastrointestinal|Cholecystectomy"
    return "admissiondx", {"admitdxpath": path} | columns


def problem(text, hour, **columns):
    return "diagnosis", {"diagnosisstring": text, "diagnosisoffset": 60 * hour} | columns


def case(stay_days=5, **columns):
    """Admitted the day before; the recording starts at 09:00 and surgery ends two hours later."""
    times = {"adm": -33 * 3600, "dis": (24 * stay_days - 9) * 3600, "anestart": -600, "opend": 7200}
    usual = {"age": "60", "emop": 0, "death_inhosp": 0, "icu_days": 0, "opname": "Cholecystectomy"}
    return "clinical_data", times | usual | columns
