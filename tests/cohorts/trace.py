"""The labels of docs/labels.md worked out one patient at a time from the raw CSV files, sharing no code with periop."""

import csv
import gzip
import re
from collections import defaultdict
from datetime import datetime, timedelta
from fractions import Fraction
from typing import ClassVar

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def read(file, key, keep=lambda row: True):
    """A file's rows as text, by `key`."""
    rows = defaultdict(list)
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig", newline="") as stream:
        for row in filter(keep, csv.DictReader(stream)):
            rows[row[key]].append(row)
    return rows


def when(text):
    return datetime.fromisoformat(text) if text else None


def verdict(times, counts_from, until, operated, *, present=False, untimed=False, observed=True):
    if present or any(operated - 7 * DAY <= time < counts_from for time in times):
        return None
    if untimed or any(counts_from <= time < until for time in times):
        return 1
    return 0 if observed else None


def any_of(*parts):
    return max((part for part in parts if part is not None), default=None)


def creatinine_rises(results, operated, counts_from):
    """The times that meet KDIGO's stage 1, and those that could be judged at all."""
    baseline = [value for time, value in sorted(results) if operated - 365 * DAY <= time < operated][-1:]
    rises, judged = [], []
    for now, value in results:
        recent = {
            span: [v for t, v in results if now - span <= t < now] + baseline * (operated <= now <= counts_from + span)
            for span in (2 * DAY, 7 * DAY)
        }
        judged += [now] * bool(recent[7 * DAY])
        if any(value - v >= Fraction("0.3") for v in recent[2 * DAY]) or any(
            2 * value >= 3 * v for v in recent[7 * DAY]
        ):
            rises.append(now)
    return rises, judged


def oliguria(volumes, kg):
    """The times that end 6, 12 or 24 fully charted hours of too little urine."""
    hourly = defaultdict(Fraction)
    for time, ml in volumes:
        hourly[time] += ml
    times, found = sorted(hourly), []
    for end, now in enumerate(times if kg else []):
        for hours, rate in ((6, "0.5"), (12, "0.5"), (24, "0.3")):
            start = end
            while start and now - times[start] < hours * HOUR and times[start] - times[start - 1] <= 4 * HOUR:
                start -= 1
            span = Fraction((now - times[start]) // timedelta(seconds=1), 3600)
            if span >= hours and sum(hourly[t] for t in times[start + 1 : end + 1]) < Fraction(rate) * kg * span:
                found.append(now)
    return found


class Mimic:
    CODES: ClassVar = {
        "aki": ("584", "N17|N990"),
        "sepsis": ("038|9959[12]|78552|99802", "A4[01]|R652|T8144|T8112"),
        "cardiac": ("410.[^2]|4275|78551|99801|9971", "I2[12]|I46|R570|T8111|I971[12]|I9771"),
        "respiratory_failure": ("5185|5188[124]|7991", "J95[12]|J9582|J96[029]|J80|R092"),
        "vte": ("4151[139]|4534|4511[19]|45181", "I26(?!01|90)|I824|I80[12]"),
    }
    POP_CODES: ClassVar = {
        "arrhythmia": ("427[0134]|4260", "I4[78]|I490|I442"),
        "delirium": ("293[01]|29011|2903|29041", "F05"),
        "heart_failure": ("428[234][13]|5184", "I50[234][13]|I5081[13]|I9713|J810"),
    }
    ANTIBIOTIC = (
        "(?i)cef|ceph|cillin|penem|floxacin|mycin|micin|cycline|metronid|linezolid|aztreonam|sulfameth|nitrofur"
    )
    URINE = ("226557", "226558", "226559", "226560", "226561", "226563", "226564", "226565", "226567", "226584")

    def __init__(self, folder, ahrq):
        def table(name, *items):
            return read(folder / f"{name}.csv.gz", "subject_id", lambda row: not items or row["itemid"] in items)

        self.patients, self.admissions = table("hosp/patients"), table("hosp/admissions")
        self.diagnoses, self.procedures = table("hosp/diagnoses_icd"), table("hosp/procedures_icd")
        self.cultures, self.orders = table("hosp/microbiologyevents"), table("hosp/prescriptions")
        self.labs = table("hosp/labevents", "50912", "50813", "50885", "51265")
        self.weights = table("icu/chartevents", "226512", "224639", "226531")
        self.urine, self.bedside = table("icu/outputevents", *self.URINE), table("icu/procedureevents")
        self.pressors = table("icu/inputevents", "221906", "221289", "221749", "222315", "221662", "229617", "229630")
        self.icu = table("icu/icustays")
        self.classes, self.ccs = {}, {}
        for version, name in (("9", "icd9"), ("10", "icd10pcs")):
            for code, [row] in read(ahrq / f"procedure_class_{name}.csv.gz", "code").items():
                self.classes[version, code] = row["class"]
            for code, [row] in read(ahrq / f"ccs_procedure_{name}.csv.gz", "code").items():
                self.ccs[version, code] = row["ccs"]

    def operation_days(self, subject, stay=None, but=()):
        return sorted(
            when(row["chartdate"])
            for row in self.procedures[subject]
            if stay in (None, row["hadm_id"])
            and self.classes.get(code := (row["icd_version"], row["icd_code"])) in ("3", "4")
            and self.ccs.get(code) not in but
        )

    def dpwm(self, subject, stay):
        day = self.operation_days(subject, stay, but=("34", "45", "134"))[0]
        admission = self.admission(subject, stay)
        left, dod = when(admission["dischtime"]), when(self.patients[subject][0]["dod"])
        start, until = day + DAY, day + 31 * DAY
        rises, judged = creatinine_rises(self.results(subject, "50912"), day, start)
        intubations = self.intubations(subject)
        timed = {
            "aki": rises + self.dialysis(subject) + self.oliguria(subject, day),
            "sepsis": self.sepsis(subject, start, intubations),
            "cardiac": [begin for begin, _ in self.intervals(subject, "225466")],
            "respiratory_failure": [time for time in intubations if time >= day]
            + [day for begin, end in self.intervals(subject, "225792") if begin < day <= end],
            "vte": [],
        }
        labels = {}
        for name, times in timed.items():
            present, in_stay, later = self.billed(subject, admission, day, *self.CODES[name])
            observed = dod is None or dod > day
            if name == "aki":
                observed = any(start <= time < until for time in judged)
                in_stay &= not any(start <= time <= left for time in judged)
                present |= any(
                    re.match("5856|V4511|N186|Z992", row["icd_code"]) and other["admittime"] <= admission["admittime"]
                    for row, other in self.codes(subject)
                )
            labels[name] = verdict(
                times + later, start, until, day, present=present, untimed=in_stay, observed=observed
            )
        return labels | {
            "prediction_time": day,
            "any_complication": any_of(*labels.values()),
            "mortality": int(dod is not None and dod < until),
            "los_days": None if admission["hospital_expire_flag"] == "1" else (left - day).days,
        }

    def pop(self, subject, stay):
        admission, day = self.admission(subject, stay), self.operation_days(subject, stay)[0]
        labels = {}
        for name, codes in self.POP_CODES.items():
            present, in_stay, _ = self.billed(subject, admission, day, *codes, ever=name == "arrhythmia")
            labels[name] = None if present else int(in_stay)
        if any(row["icd_code"][:4] in ("I481", "I482") for row, other in self.codes(subject) if other is admission):
            labels["arrhythmia"] = None
        left = when(admission["dischtime"])
        unplanned = (row for row in self.admissions[subject] if not re.match("ELECTIVE|SURG", row["admission_type"]))
        returns = (when(row["admittime"]) for row in unplanned)
        back = any(left < time and (time.date() - left.date()).days <= 30 for time in returns)
        return labels | {"readmission_30d": int(back), "mortality": int(admission["hospital_expire_flag"])}

    def admission(self, subject, stay):
        return next(row for row in self.admissions[subject] if row["hadm_id"] == stay)

    def icu_stays(self, subject, stay):
        return sorted(
            (when(row["intime"]), when(row["outtime"])) for row in self.icu[subject] if row["hadm_id"] == stay
        )

    def codes(self, subject):
        stays = {row["hadm_id"]: row for row in self.admissions[subject]}
        return [(row, stays[row["hadm_id"]]) for row in self.diagnoses[subject]]

    def billed(self, subject, admission, day, icd9, icd10, ever=False):
        present, in_stay, later = False, False, []
        for row, other in self.codes(subject):
            if not re.match(icd9 if row["icd_version"] == "9" else icd10, row["icd_code"]):
                continue
            if other is admission:
                in_stay = True
                present |= row["seq_num"] == "1" or when(other["dischtime"]) < day + DAY
            elif other["admittime"] < admission["admittime"]:
                present |= ever or when(other["dischtime"]) >= day - 30 * DAY
            else:
                later.append(when(other["admittime"]))
        return present, in_stay, later

    def results(self, subject, item):
        rows = (row for row in self.labs[subject] if row["itemid"] == item and row["valuenum"])
        return [(when(row["charttime"]), Fraction(row["valuenum"])) for row in rows]

    def intervals(self, subject, *items):
        return sorted((when(r["starttime"]), when(r["endtime"])) for r in self.bedside[subject] if r["itemid"] in items)

    def dialysis(self, subject):
        charted = self.intervals(subject, "225441", "225802", "225803", "225805", "225809", "225955")
        billed = (row for row in self.procedures[subject] if re.match("3995$|5498$|5A1D", row["icd_code"]))
        return [begin for begin, _ in charted] + [when(row["chartdate"]) for row in billed]

    def oliguria(self, subject, day):
        weights = sorted(
            (
                when(row["charttime"]),
                Fraction(row["valuenum"]) * (Fraction("0.4536") if row["itemid"] == "226531" else 1),
            )
            for row in self.weights[subject]
        )
        kg = next((kg for time, kg in weights if time >= day - 30 * DAY and kg >= 20), None)
        volumes = ((when(row["charttime"]), Fraction(row["value"])) for row in self.urine[subject])
        return oliguria([(time, ml) for time, ml in volumes if -8 * DAY <= time - day < 31 * DAY], kg)

    def intubations(self, subject):
        spans = self.intervals(subject, "225792")
        starts = [begin for begin, _ in spans if not any(b < begin <= e + HOUR for b, e in spans)]
        own = {next((t for t in starts if day <= t < day + 36 * HOUR), None) for day in self.operation_days(subject)}
        return [time for time in starts if time not in own]

    def sepsis(self, subject, start, intubations):
        orders = [
            (re.search("[a-z]+", row["drug"].lower())[0], when(row["starttime"]), when(row["stoptime"]), row["hadm_id"])
            for row in self.orders[subject]
            if re.search(self.ANTIBIOTIC, row["drug"]) and re.match("IV|PO|NG|IM", row["route"])
            if row["starttime"] <= row["stoptime"] and not re.search("(?i)neomycin", row["drug"])
        ]
        deaths = [when(row["deathtime"]).date() for row in self.admissions[subject] if row["deathtime"]]
        courses = [
            begin
            for drug, begin, _, stay in orders
            if not any(d == drug and b < begin and (begin.date() - e.date()).days <= 2 for d, b, e, _ in orders)
            and all(
                any(s == stay and b.date() <= day <= e.date() for _, b, e, s in orders) or any(d <= day for d in deaths)
                for day in (begin.date() + n * DAY for n in range(4))
            )
        ]
        failing = intubations + self.failing_organs(subject)

        def near(culture, times):
            return any(abs((t.date() - culture.date()).days) <= 2 and (t >= start or culture < start) for t in times)

        blood = (row for row in self.cultures[subject] if row["spec_type_desc"].startswith("BLOOD CULTURE"))
        cultures = (when(row["charttime"] or row["chartdate"]) for row in blood)
        return [culture for culture in cultures if near(culture, courses) and near(culture, failing)]

    def failing_organs(self, subject):
        rules = {
            "50813": lambda value, week: value >= 2,
            "50912": lambda value, week: value >= 2 * min(week),
            "50885": lambda value, week: value >= max(2, 2 * min(week)),
            "51265": lambda value, week: value < 100 <= max(week) and value <= max(week) / 2,
        }
        times = []
        for item, fails in rules.items():
            results = self.results(subject, item)
            times += [t for t, value in results if fails(value, [v for s, v in results if t - 7 * DAY <= s <= t])]
        drips = [(when(row["starttime"]), when(row["endtime"])) for row in self.pressors[subject]]
        return times + [t for t, _ in drips if not any(b < t and (t.date() - e.date()).days <= 1 for b, e in drips)]


class Eicu:
    PROBLEMS: ClassVar = {
        "aki": ("acute renal failure",),
        "sepsis": ("sepsis", "septic shock"),
        "cardiac": ("cardiac arrest", "acute myocardial infarction", "cardiogenic shock"),
        "respiratory_failure": (
            *("acute respiratory f", "acute on chronic respiratory f", "ventilatory f", "ARDS", "respiratory arrest"),
        ),
        "vte": ("DVT", "pulmonary embolism"),
    }

    def __init__(self, folder):
        def table(name, keep=lambda row: True):
            return read(folder / f"{name}.csv.gz", "patientunitstayid", keep)

        self.stays, self.problems, self.treatments = table("patient"), table("diagnosis"), table("treatment")
        self.history, self.labs = table("pastHistory"), table("lab", lambda row: row["labname"] == "creatinine")
        self.urine = table(
            "intakeOutput",
            lambda row: (
                "Output (ml)" in row["cellpath"]
                and re.search("(?i)urin|foley|void|urethr|(indwelling|straight) cath|nephrost", row["celllabel"])
                and not re.search("(?i)count|occurr|unmeasured|stool", row["celllabel"])
            ),
        )

    def dpwm(self, stay):
        """Times are counted from hospital admission, which all the unit stays of a hospital stay share."""
        [own] = self.stays[stay]
        units = [
            row for [row] in self.stays.values() if row["patienthealthsystemstayid"] == own["patienthealthsystemstayid"]
        ]

        def clock(unit, offset):
            return timedelta(minutes=int(offset) - int(unit["hospitaladmitoffset"]))

        def timed(table, offset):
            return [(clock(unit, row[offset]), row) for unit in units for row in table[unit["patientunitstayid"]]]

        zero, left = clock(own, 0), clock(own, own["hospitaldischargeoffset"])
        start, until = zero + 12 * HOUR, left + timedelta(seconds=1)
        dead = {"Expired": 1, "Alive": 0}.get(own["hospitaldischargestatus"])
        if any(unit["unitdischargestatus"] == "Expired" for unit in units):
            dead = None if dead == 0 else 1
        problems = [(t, row["diagnosisstring"]) for t, row in timed(self.problems, "diagnosisoffset")]
        treatments = [(t, row["treatmentstring"]) for t, row in timed(self.treatments, "treatmentoffset")]
        firm = [(t, text) for t, text in problems if "suspected" not in text.split("|")]
        times = {
            name: [t for t, text in firm if any(part.startswith(words) for part in text.split("|")[2:])]
            for name, words in self.PROBLEMS.items()
        }
        times["respiratory_failure"] += [t for t, text in treatments if text.endswith("reintubation")]
        listed = bool(problems) and min(left, max(clock(unit, unit["unitdischargeoffset"]) for unit in units)) >= start
        labels = {name: verdict(found, start, until, zero, observed=listed) for name, found in times.items()}

        revisions = sorted(timed(self.labs, "labresultoffset"), key=lambda pair: int(pair[1]["labresultrevisedoffset"]))
        final = {time: Fraction(row["labresult"]) for time, row in revisions if row["labresult"]}
        rises, judged = creatinine_rises(list(final.items()), zero, start)
        measured = any(start <= time < until for time in judged)
        volumes = {
            (t, row["celllabel"], Fraction(row["cellvaluenumeric"]))
            for t, row in timed(self.urine, "intakeoutputoffset")
        }
        signs = rises + oliguria([(t, ml) for t, _, ml in volumes if ml >= 0], Fraction(own["admissionweight"] or 0))
        signs += [t for t, text in treatments if re.match(r"renal\|dialysis\|(?!insertion|arteriovenous)", text)]
        signs += [t for t, text in firm if "acute renal failure" in text and (t < start or not measured)]
        notes = [text for _, text in problems + treatments]
        notes += [row["pasthistorypath"] for _, row in timed(self.history, "pasthistoryoffset")]
        chronic = any(re.search("ESRD|renal failure - .*dialysis|dialysis.*for chronic renal", text) for text in notes)
        labels["aki"] = verdict(signs, start, until, zero, present=chronic, observed=measured)
        return labels | {
            "aki": labels["aki"] if any(time < until for time in final) else None,
            "any_complication": any_of(*labels.values()),
            "mortality": dead,
            "los_days": (left - zero) / DAY if dead == 0 else None,
        }


def vitaldb(case, cases_of_patient):
    """The stay is counted on a calendar that starts at the midnight of admission."""
    admitted, died = datetime(2016, 8, 1), int(case["death_inhosp"])
    stay = None
    if float(case["adm"]) > -1e9:
        operated = admitted - timedelta(seconds=float(case["adm"]))
        stay = ((operated + timedelta(seconds=float(case["dis"]))).date() - operated.date()).days
    in_icu = int(case["icu_days"] != "0")
    return {
        "prediction_time": datetime(2100, 1, 1) + timedelta(seconds=min(0, float(case["anestart"]))),
        "mortality": died,
        "icu_stay": None if in_icu and cases_of_patient > 1 else in_icu,
        "long_stay": None if stay is None or (died and stay <= 7) else int(stay > 7),
        "los_days": None if died else stay,
    }
