"""eICU's raw files, one hospital stay at a time."""

import re
from datetime import timedelta
from fractions import Fraction
from functools import cached_property
from itertools import compress

from tests.cohorts.traces import kdigo
from tests.cohorts.traces.records import DAY, HOUR, LOOKUPS, ORIGIN, Found, Sign, Stay, icu_admission, merged, read

URINE = "(?i)urin|foley|void|urethr|(indwelling|straight) cath|nephrost|condom|suprapubic"
NO_VOLUME = "(?i)count|occurr|unmeasured|stool"
DIALYSIS = r"renal\|dialysis\|(?!insertion|arteriovenous)|hyperkalemia\|dialysis"
TAKEN_OFF = "Dialysis|Hemodialysis|Hemofiltration"
VENTILATED = r"\|mechanical ventilation(?!\|non-invasive)|\|endotracheal tube(?! removal)"


class Eicu:
    def __init__(self, folder):
        def table(name, keep=lambda row: True):
            return read(folder / f"{name}.csv.gz", "patientunitstayid", keep)

        self.tables = {n: table(n) for n in ("patient", "diagnosis", "treatment", "pastHistory", "respiratoryCare")}
        self.tables["lab"] = table("lab", lambda row: row["labname"] == "creatinine" and row["labresult"])
        self.tables["intakeOutput"] = table("intakeOutput", lambda row: "Intake (ml)" not in row["cellpath"])
        self.hospital_stays = read(folder / "patient.csv.gz", "patienthealthsystemstayid")

    def stay(self, encounter):
        return UnitStay(self, str(encounter))


class UnitStay(Stay):
    operated = preoperative_until = ORIGIN
    gap = ORIGIN - 24 * HOUR, ORIGIN + 12 * HOUR

    def __init__(self, source, encounter):
        self.tables, [self.row] = source.tables, source.tables["patient"][encounter]
        self.units = source.hospital_stays[self.row["patienthealthsystemstayid"]]
        self.discharged = self.clock(self.row, self.row["hospitaldischargeoffset"])
        self.dead = {"Expired": True, "Alive": False}.get(self.row["hospitaldischargestatus"])
        if any(unit["unitdischargestatus"] == "Expired" for unit in self.units):
            self.dead = None if self.dead is False else True
        self.left_alive = self.dead is False
        self.spans = [(self.clock(unit, 0), self.clock(unit, unit["unitdischargeoffset"])) for unit in self.units]
        self.problems = [(t, row["diagnosisstring"]) for t, row in self.timed("diagnosis", "diagnosisoffset")]
        self.treatments = [(t, row["treatmentstring"]) for t, row in self.timed("treatment", "treatmentoffset")]

    def clock(self, unit, offset):
        """All the unit stays of a hospital stay share its admission."""
        minutes = int(offset) - int(unit["hospitaladmitoffset"]) + int(self.row["hospitaladmitoffset"])
        return ORIGIN + timedelta(minutes=minutes)

    def days_from(self, start):
        return (self.discharged - start) / DAY

    def timed(self, table, offset):
        rows = self.tables[table]
        return [(self.clock(unit, row[offset]), row) for unit in self.units for row in rows[unit["patientunitstayid"]]]

    def find(self, outcome, window):
        if outcome == "mortality":
            return Found([Sign(self.discharged)] * bool(self.dead), seen=self.dead is not None)
        if outcome == "icu_admission":
            is_icu = (unit == self.row or unit["unitstaytype"] != "stepdown/other" for unit in self.units)
            return icu_admission(merged(compress(self.spans, is_icu)), window.opens)
        [acute], lasting = LOOKUPS["acute_patterns"][outcome], LOOKUPS["chronic_patterns"].get(outcome, [])
        firm = ((time, text) for time, text in self.problems if "suspected" not in text.split("|"))
        signs = [Sign(time) for time, text in firm if re.search(acute, text)]
        notes = [text for _, text in self.problems]
        notes += [row["pasthistorypath"] for _, row in self.timed("pastHistory", "pasthistoryoffset")]
        chronic = any(re.search(pattern, text) for pattern in lasting for text in notes)
        if outcome == "aki":
            seen = any(window.counts(sign.time) for sign in self.creatinines)
            chronic |= any(re.search("dialysis.*for chronic renal", text) for _, text in self.treatments)
            return Found(
                self.creatinines + self.urine_and_dialysis + ([] if seen else signs), seen, chronic, last_stage=3
            )
        if outcome == "respiratory_failure":
            for time, text in self.treatments:
                if text.endswith("reintubation") or (re.search(VENTILATED, text) and time > ORIGIN + 48 * HOUR):
                    signs.append(Sign(time))
            airways = {(t, row["airwaytype"]) for t, row in self.timed("respiratoryCare", "respcarestatusoffset")}
            tubes = (t for t, kind in airways if "ETT" in kind and (t, "No Artificial Airway") not in airways)
            signs += [Sign(time) for time in tubes if time > ORIGIN + 48 * HOUR]
        in_unit = any(entered <= window.counts_from <= left for entered, left in self.spans)
        return Found(signs, bool(self.problems) and in_unit, chronic)

    @cached_property
    def creatinines(self):
        revisions = sorted(self.timed("lab", "labresultoffset"), key=lambda lab: int(lab[1]["labresultrevisedoffset"]))
        return kdigo.by_creatinine(list({t: Fraction(row["labresult"]) for t, row in revisions}.items()), self)

    @cached_property
    def urine_and_dialysis(self):
        fluids = self.timed("intakeOutput", "intakeoutputoffset")
        volumes = {
            (time, row["celllabel"], Fraction(row["cellvaluenumeric"]))
            for time, row in fluids
            if "Output (ml)" in row["cellpath"]
            if re.search(URINE, row["celllabel"]) and not re.search(NO_VOLUME, row["celllabel"])
        }
        kg = Fraction(self.row["admissionweight"] or 0)
        dialysed = [time for time, text in self.treatments if re.search(DIALYSIS, text)]
        dialysed += [
            time for time, row in fluids if re.search(TAKEN_OFF, row["cellpath"]) and float(row["cellvaluenumeric"])
        ]
        return kdigo.by_urine([(t, ml) for t, _, ml in volumes if ml >= 0], kg) + [Sign(t, 3) for t in dialysed]
