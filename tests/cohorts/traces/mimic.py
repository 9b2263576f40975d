"""MIMIC-IV's raw files, one patient and one operation at a time."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from tests.cohorts.traces import kdigo, sepsis, ventilation
from tests.cohorts.traces.records import (
    CODES,
    DAY,
    ITEMS,
    Found,
    Sign,
    Stay,
    dated,
    end_of_day,
    icu_admission,
    merged,
    midnight,
    read,
    when,
)

URINE = {"226557", "226558", "226559", "226560", "226561", "226563", "226564", "226565", "226567", "226584"}
KILOGRAMS = {"226512": 1, "224639": 1, "226531": Fraction("0.4536")}
NO_SURGERY = ("34", "45", "134")  # CCS: tracheostomy, coronary angioplasty, caesarean section
TABLES = {
    "hosp": dict.fromkeys(
        (
            "patients",
            "admissions",
            "transfers",
            "diagnoses_icd",
            "procedures_icd",
            "microbiologyevents",
            "prescriptions",
            "poe",
        )
    )
    | {"labevents": set(sepsis.FAILING)},
    "icu": {
        "icustays": None,
        "procedureevents": None,
        "inputevents": sepsis.VASOPRESSORS,
        "outputevents": URINE | ITEMS["irrigant_in"] | ITEMS["irrigant_out"],
        "chartevents": set(KILOGRAMS).union(*ITEMS.values()),
    },
}


def bound(text):
    found = re.match(r"(?i)([<>]|less than|greater than) ?(\d+(\.\d+)?)", text)
    return found and found[2]


def is_listed(row, prefixes):
    return row["icd_code"].startswith(tuple(prefixes.get(f"icd{row['icd_version']}", "").split()))


class Mimic:
    def __init__(self, folder, ahrq):
        self.tables = {
            name: read(folder / part / f"{name}.csv.gz", "subject_id", lambda r, ids=ids: not ids or r["itemid"] in ids)
            for part, names in TABLES.items()
            for name, ids in names.items()
        }
        self.classes, self.ccs = {}, {}
        for version, name in (("9", "icd9"), ("10", "icd10pcs")):
            for code, [row] in read(ahrq / f"procedure_class_{name}.csv.gz", "code").items():
                self.classes[version, code] = row["class"]
            for code, [row] in read(ahrq / f"ccs_procedure_{name}.csv.gz", "code").items():
                self.ccs[version, code] = row["ccs"]
        self.patients = {subject: Patient(self, subject) for subject in self.tables["patients"]}

    def stay(self, encounter, **readings):
        [patient] = (patient for patient in self.patients.values() if str(encounter) in patient.admissions)
        return Admission(patient, str(encounter), **readings)


class Patient:
    def __init__(self, source, subject):
        self.rows = {name: table[subject] for name, table in source.tables.items()}
        self.admissions = {row["hadm_id"]: row for row in self.rows["admissions"]}
        self.operations = sorted(
            (when(row["chartdate"]), row["hadm_id"], source.ccs[code])
            for row in self.rows["procedures_icd"]
            if source.classes.get(code := (row["icd_version"], row["icd_code"])) in ("3", "4")
        )

    def results(self, item):
        rows = (row for row in self.rows["labevents"] if row["itemid"] == item)
        read = ((row, row["valuenum"] or bound(row["value"]) or bound(row["comments"])) for row in rows)
        return [(when(row["charttime"]), Fraction(number)) for row, number in read if number]

    def bedside(self, name):
        rows = (row for row in self.rows["procedureevents"] if row["itemid"] in ITEMS[name])
        return sorted((when(row["starttime"]), when(row["endtime"])) for row in rows)

    @cached_property
    def episodes(self):
        return ventilation.episodes(self)

    @cached_property
    def intubations(self):
        return ventilation.intubations(self.episodes, [day for day, *_ in self.operations])

    @cached_property
    def dialysis(self):
        signs = [
            Sign(max(start, midnight(start) + n * DAY), 3)
            for start, end in self.bedside("dialysis")
            for n in range((end.date() - start.date()).days + 1)
        ]
        for row in self.rows["chartevents"]:
            if row["itemid"] in ITEMS["dialysis_setting"]:
                signs.append(Sign(when(row["charttime"]), 3))
        billed = (row for row in self.rows["procedures_icd"] if re.match("3995$|5498$|5A1D", row["icd_code"]))
        days = {when(row["chartdate"]) for row in billed} - {midnight(sign.time) for sign in signs}
        return signs + [dated(day, 3) for day in days]

    def icu_stays(self, encounter):
        """A row of icustays takes in step-down units, which only the transfers within it tell apart."""
        spells = []
        for stay in (row for row in self.rows["icustays"] if row["hadm_id"] == encounter):
            moves = [row for row in self.rows["transfers"] if stay["intime"] <= row["intime"] < stay["outtime"]]
            in_icu = [row for row in moves if re.search("Care Unit|SICU", row["careunit"])]
            stepped_down = any(re.search("Intermediate|Stepdown", row["careunit"]) for row in moves)
            spells += in_icu if stepped_down else [stay]
        return merged([(when(row["intime"]), when(row["outtime"])) for row in spells])


class Admission(Stay):
    """`codes` is how billing is read: "strict", or as `paper` does, "needed" and "alone"."""

    has_dates = True

    def __init__(self, patient, encounter, codes="strict", passed_over=NO_SURGERY):
        self.patient, self.row, self.codes = patient, patient.admissions[encounter], codes
        self.admitted, self.discharged = when(self.row["admittime"]), when(self.row["dischtime"])
        days = (day for day, stay, ccs in patient.operations if stay == encounter and ccs not in passed_over)
        self.operated = next(days)
        self.preoperative_until, self.gap = max(self.operated, self.admitted), (self.operated, self.operated + DAY)
        self.left_alive = self.row["hospital_expire_flag"] == "0"
        timed = [Sign(when(row["deathtime"])) for row in patient.admissions.values() if row["deathtime"]]
        self.deaths = timed or [dated(when(row["dod"])) for row in patient.rows["patients"] if row["dod"]]
        self.died = min((sign.time for sign in self.deaths), default=None)
        self.icu_stays = patient.icu_stays(encounter)

    def find(self, outcome, window):
        if outcome == "mortality":
            return Found(untimed=not self.left_alive) if window.to_discharge else Found(self.deaths)
        if outcome == "readmission":
            return self.readmission(window)
        if outcome == "icu_admission":
            stays = [stay for encounter in self.patient.admissions for stay in self.patient.icu_stays(encounter)]
            return icu_admission(stays, window.opens)
        if outcome.startswith("icu_readmission"):
            stays = [Sign(entered) for entered, left in self.icu_stays if left >= self.operated]
            if outcome == "icu_readmission_or_death":
                return Found(stays[1:], ruled_out=not stays, untimed=not self.left_alive)
            return Found(stays[1:], ruled_out=not stays or not (stays[1:] or self.left_alive))
        if outcome == "prolonged_ventilation":
            return Found([Sign(time) for time in ventilation.prolonged(self.patient.episodes)])
        return self.complication(outcome, window)

    def readmission(self, window):
        others = (row for row in self.patient.admissions.values() if row is not self.row)
        returns = (when(row["admittime"]) for row in others if not re.match("ELECTIVE|SURG", row["admission_type"]))
        signs = [Sign(time) for time in returns if time > self.discharged]
        return Found(signs, ruled_out=not self.left_alive, closes=window.end_from(self.discharged))

    def complication(self, outcome, window):
        if self.codes == "alone":
            return Found(untimed=any(stay is self.row for _, stay in self.billed(CODES[outcome])))
        found = self.by_codes(CODES[outcome]) if window.untimed else Found()
        if outcome == "aki" and self.codes == "strict":
            measured = any(window.counts(sign.time) for sign in self.creatinines)
            found = replace(Found(found.signs) if measured else found, seen=measured, last_stage=3)
        timed = self.timed.get(outcome, [])
        found.signs += [sign for sign in timed if self.codes == "strict" or sign.time < window.counts_from]
        chronic = self.billed(CODES[outcome].get("chronic", {}))
        found.ruled_out |= any(when(stay["admittime"]) <= self.admitted for _, stay in chronic)
        return found

    def billed(self, lists):
        rows = self.patient.rows["diagnoses_icd"]
        listed = (row for row in rows if is_listed(row, lists) and not is_listed(row, lists.get("ignored", {})))
        return [(row, self.patient.admissions[row["hadm_id"]]) for row in listed]

    def by_codes(self, lists):
        found = Found(seen=any(row["hadm_id"] == self.row["hadm_id"] for row in self.patient.rows["diagnoses_icd"]))
        for row, stay in self.billed(lists):
            if stay is self.row:
                found.untimed = True
                found.ruled_out |= row["seq_num"] == "1"
                found.doubtful = self.discharged <= end_of_day(self.operated)
            elif when(stay["admittime"]) < self.admitted:
                found.ruled_out |= "recurs" in lists or when(stay["dischtime"]) >= self.operated - 30 * DAY
            else:
                found.signs.append(Sign(when(stay["admittime"])))
        return found

    @cached_property
    def creatinines(self):
        return kdigo.by_creatinine(self.patient.results("50912"), self)

    @cached_property
    def oliguria(self):
        rows = (row for row in self.patient.rows["chartevents"] if row["itemid"] in KILOGRAMS)
        weights = sorted((when(row["charttime"]), Fraction(row["valuenum"]) * KILOGRAMS[row["itemid"]]) for row in rows)
        kg = next((kg for time, kg in weights if time >= self.operated - 30 * DAY and kg >= 20), None)
        volumes = [
            (when(row["charttime"]), Fraction(row["value"]) * (-1 if row["itemid"] in ITEMS["irrigant_in"] else 1))
            for row in self.patient.rows["outputevents"]
        ]
        return kdigo.by_urine([(time, ml) for time, ml in volumes if abs(time - self.operated) < 90 * DAY], kg)

    @cached_property
    def timed(self):
        patient = self.patient
        breathing = patient.intubations + ventilation.prolonged(patient.episodes)
        breathing += [start for start, _ in patient.bedside("respiratory_arrest")]
        breathing += [self.operated for start, end in patient.episodes if start < self.operated <= end]
        return {
            "aki": self.creatinines + self.oliguria + patient.dialysis,
            "sepsis": sepsis.signs(patient, self.operated),
            "cardiac": [Sign(start) for start, _ in patient.bedside("cardiac_arrest")],
            "respiratory_failure": [Sign(time) for time in breathing],
        }
