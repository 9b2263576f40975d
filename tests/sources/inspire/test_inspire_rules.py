"""Each trap of INSPIRE, on a few made-up rows. Unless a row says otherwise, the operation starts at 09:00 on day 1."""

from collections import defaultdict
from datetime import timedelta

import polars as pl
import pytest

from periop.cohorts.build import create_cohort
from tests.cohorts.patients import SPECS
from tests.raw import raw
from tests.sources.events.seen import EPOCH, patient

HOUR, DAY = 60, 1440
START = DAY + 9 * HOUR
LEFT_ROOM = START + 130


def operation(start=START, admitted=0, discharged=5, **fields):
    times = {"orin": -10, "anstart": 0, "opstart": 20, "opend": 120, "anend": 125, "orout": 130}
    usual = {f"{name}_time": start + minutes for name, minutes in times.items()}
    usual |= {"admission_time": admitted * DAY, "discharge_time": discharged and discharged * DAY + 1435}
    usual |= {"hadm_id": admitted, "opdate": start // DAY * DAY, "age": 60, "sex": "F", "asa": 2, "emop": 0}
    return "operations", usual | {"department": "GS", "icd10_pcs": "0FT44"} | fields


def again(day, **fields):
    return operation(day * DAY + 9 * HOUR, day, day + 3, **fields)


def measured(table, item, minute, value, **fields):
    return table, {"item_name": item, "chart_time": minute, "value": float(value), **fields}


def creatinines(before, after, day=2):
    return [measured("labs", "creatinine", 0, before), measured("labs", "creatinine", day * DAY + 9 * HOUR, after)]


def diagnosis(code, day):
    return "diagnosis", {"icd10_cm": code, "chart_time": day * DAY}


def frames(*patients):
    """A patient's first row is operation 9 and the next 8, since real ids are in no order."""
    rows = defaultdict(list)
    for subject, facts in enumerate(patients, 1):
        for turn, (table, row) in enumerate(facts):
            ids = {"op_id": 10 * subject + 9 - turn} if table == "operations" else {}
            rows[table].append(ids | row | ({} if table == "parameters" else {"subject_id": subject}))
    return {table: pl.DataFrame(listed, infer_schema_length=None) for table, listed in rows.items()}


def registered(day):
    return operation(allcause_death_time=day * DAY)


def icu(minute, hours=48):
    return {"icuin_time": minute, "icuout_time": minute + hours * HOUR}


LABELS = {
    "a survivor": ("mortality", 0, [operation()]),
    "dead on day 5, registered on day 80": (
        "mortality", 1, [operation(inhosp_death_time=5 * DAY, allcause_death_time=80 * DAY)]),
    "dead that evening, registered at its midnight": (
        "mortality", 1, [operation(discharged=1, inhosp_death_time=START + 600, allcause_death_time=DAY)]),
    "registered on the operation's day": ("mortality", 1, [operation(discharged=1, allcause_death_time=DAY)]),
    "registered on the 30th day after": ("mortality", 1, [registered(31)]),
    "registered on the 31st, so perhaps dead in time": ("mortality", None, [registered(32)]),
    "registered 35 days after the window": ("mortality", None, [registered(66)]),
    "registered 36 days after it": ("mortality", 0, [registered(67)]),
    "registered soon after it, but alive at a later operation": ("mortality", 0, [registered(50), again(33)]),
    "dead in a later admission, on whose row alone it stands": (
        "mortality", 1, [operation(), again(20, inhosp_death_time=22 * DAY)]),
    "a later death written on this row too": ("los_days", 4, [operation(inhosp_death_time=22 * DAY), again(20)]),
    "a stay cut short by death": ("los_days", None, [operation(inhosp_death_time=5 * DAY + 60)]),
    "home the same day, written as its midnight": ("los_days", 0, [operation(discharge_time=DAY)]),
    "discharged before the operation": ("los_days", None, [operation(discharge_time=-DAY)]),
    "seven days": ("long_stay", 0, [operation(discharged=8)]),
    "eight days": ("long_stay", 1, [operation(discharged=9)]),
    "ICU 24 hours after the room": ("icu_stay", 1, [operation(**icu(LEFT_ROOM + DAY))]),
    "ICU 5 minutes later": ("icu_stay", 0, [operation(**icu(LEFT_ROOM + DAY + 5))]),
    "ICU during the operation": ("icu_stay", 1, [operation(**icu(START + 100))]),
    "ICU within 24 hours, but after discharge": ("icu_stay", 0, [operation(discharged=1, **icu(2 * DAY + 60))]),
    "a later admission's ICU stay": ("icu_stay", 0, [operation(**icu(90 * DAY + 700)), again(90)]),
    "its ICU stay on another operation's row": ("icu_stay", 1, [again(90), operation(**icu(90 * DAY + 700))]),
    "in the ICU after another operation": ("icu_stay", None, [operation(START + DAY), operation(**icu(LEFT_ROOM))]),
    "levels 0.3 apart": ("aki", 1, [operation(), *creatinines(0.9, 1.2)]),
    "the same level": ("aki", 0, [operation(), *creatinines(0.9, 0.9)]),
    "the highest level, which cannot rise": ("aki", None, [operation(), *creatinines(5.54, 5.54)]),
    "no creatinine afterwards": ("aki", None, [operation(), *creatinines(0.9, 2)[:1]]),
    "a rise after discharge, on the 7th day": ("aki", 1, [operation(), *creatinines(0.9, 2, day=8)]),
    "a rise on the 8th": ("aki", None, [operation(), *creatinines(0.9, 2, day=9)]),
    "dialysis": ("aki", 1, [operation(), *creatinines(1, 1), measured("ward_vitals", "crrt", 3 * DAY, 1)]),
    "dialysis off": ("aki", 0, [operation(), *creatinines(1, 1), measured("ward_vitals", "crrt", 3 * DAY, 0)]),
    "dialysis weeks later": (
        "aki", 0, [operation(discharged=40), *creatinines(1, 1), measured("ward_vitals", "crrt", 30 * DAY, 1)]),
    "dialysis beforehand": ("aki", None, [operation(), *creatinines(1, 2), measured("ward_vitals", "crrt", 600, 1)]),
    "chronic dialysis": ("aki", None, [operation(), *creatinines(2, 3), diagnosis("Z49", -30)]),
    "dialysis coded at the midnight before": ("aki", 1, [operation(), *creatinines(2, 3), diagnosis("Z49", 1)]),
    "a kidney transplant": ("aki", None, [operation(icd10_pcs="0TY00"), *creatinines(2, 3)]),
}  # fmt: skip
OTHERS = {
    "donor": [operation(asa=6)],
    "no start": [operation(anstart_time=None, opstart_time=None)],
    "registered as dead before": [registered(-3)],
    "no anaesthesia time": [operation(anstart_time=None)],
    "anaesthesia after the incision": [operation(anstart_time=START + 60)],
    "eye": [operation(department="OT", icd10_pcs="08RJ3")],
    "knee": [operation(department="OS", icd10_pcs="0SRC0")],
    "stomach": [operation(icd10_pcs="0DB64")],
}


@pytest.fixture(scope="module")
def built():
    patients = {name: facts for name, (*_, facts) in LABELS.items()} | OTHERS
    with raw("inspire", **frames(*patients.values())) as db:
        create_cohort(db, SPECS["dpwm_inspire"])
        samples = {row["encounter_id"]: row for row in db.table("samples").pl().iter_rows(named=True)}
    return {name: samples.get(10 * number + 9) for number, name in enumerate(patients, 1)}


@pytest.mark.parametrize("name", LABELS)
def test_label(built, name):
    label, expected, _ = LABELS[name]
    assert built[name][f"label_{label}"] == expected


def test_who_is_in_and_when(built):
    assert built["donor"] is built["no start"] is built["registered as dead before"] is None
    times = [
        built[name]["prediction_time"] for name in ("eye", "no anaesthesia time", "anaesthesia after the incision")
    ]
    assert [(time - EPOCH) / timedelta(minutes=1) - START for time in times] == [0, 20, 20]


def test_departments_and_five_character_procedures(built):
    assert [
        (built[name]["declared_department"], built[name]["declared_procedure_group"])
        for name in ("eye", "knee", "stomach")
    ] == [("Ophthalmology", "eye_surgery"), ("Orthopaedics", "knee_replacement"), ("General surgery", "gastrectomy")]


def seen(*facts):
    return patient("inspire", **frames(facts))


def at(minute):
    return (EPOCH + timedelta(minutes=minute)).isoformat()


def test_an_admissions_diagnoses_wait_for_its_discharge():
    codes = [diagnosis("E14", -1), diagnosis("I50", 0), diagnosis("I21", 1), diagnosis("I48", 5)]
    with seen(operation(), operation(START + 3 * DAY), again(20), *codes) as one:
        assert one.codes(at(START), "diagnosis") == one.codes(at(6 * DAY), "diagnosis") == ["diagnosis/icd10/E14"]
        assert len(one.codes(at(6 * DAY + 1), "diagnosis")) == 4
        features = one.features(at(START))
    assert (features["has_diabetes"], features["has_heart_failure"]) == (1, 0)
    assert not {"has_dementia", "has_smoking", "has_complicated_diabetes"} & features.keys()


def test_the_first_operation_of_a_day_does_not_see_the_second():
    with seen(operation(START + 300, asa=4), operation(asa=2, weight=6, height=1650), again(20)) as one:
        assert one.events(at(START), "demographic") == [("demographic/asa", 2)]
        assert one.features(at(START + 300))["asa"] == 4
        features = [one.features(at(minute)) for minute in (START, 20 * DAY + 9 * HOUR)]
    assert [(each["earlier_admissions"], each["hours_in_hospital"]) for each in features] == [(0, 33), (1, 9)]


def test_results_and_charts_wait_for_their_delay():
    labs = [measured("labs", "lacate", START - 125, 1), measured("labs", "lacate", START - 120, 9)]
    charts = [measured("ward_vitals", "hr", START - 245, 70), measured("ward_vitals", "hr", START - 5, 108)]
    with seen(operation(), *labs, *charts) as one:
        assert one.events(at(START), "lab") == [("lab/lactate", 1)]
        assert one.events(at(START), "vital") == [("vital/heart_rate", 70)]


def test_units_are_those_of_the_dumps_own_dictionary():
    units = {("labs", "crp"): "mg/dL", ("labs", "glucose"): "mmol/L", ("labs", "wbc"): "/nL", ("vitals", "wbc"): "%"}
    stated = [("parameters", {"table": table, "label": item, "unit": unit}) for (table, item), unit in units.items()]
    with seen(
        operation(), *stated, *(measured("labs", item, 0, 6) for item in ("crp", "glucose", "wbc", "new"))
    ) as one:
        assert one.events(at(START), "lab") == [("lab/crp", 60), ("lab/inspire/new", 6), ("lab/white_cells", 6)]
        assert ("labs", "unknown unit: mmol/L", "lab/glucose", False, 1) in one.problems()


def test_overlapping_operations_give_each_reading_once_and_none_from_outside_the_room():
    readings = [("hr", START + 30, 60), ("hr", START - 500, 99), ("cpat", START + 30, 1)]
    rows = [measured("vitals", *reading, op_id=op_id) for reading in readings for op_id in (19, 18)]
    with seen(operation(), operation(), *rows) as one:
        assert one.values(at(START + 35), "vital") == []
        assert one.values(at(START + 40), "vital") == [60]
        assert ("vitals", "outside the dictionary", None, False, 2) in one.problems()


def test_a_drug_is_classed_by_name_or_code_and_a_cream_is_not_therapy():
    drugs = [
        {"route": "po", "drug_name": "gliclazide", "atc_code": "A10BB09"},
        {"route": "iv", "drug_name": "tramadol"},
        {"route": "ex", "drug_name": "diclofenac", "atc_code": "M01AB05"},
        {"route": "ex", "drug_name": "salbutamol", "atc_code": "R03AC02"},
        {"route": "po", "drug_name": "amlodipine", "atc_code": "C08CA01", "drug_name2": "atorvastatin"},
    ]
    with seen(operation(), *(("medications", drug | {"chart_time": 0}) for drug in drugs)) as one:
        assert [code.removeprefix("medication/") for code in one.codes(at(START), "medication")] == [
            "bronchodilator", "calcium_channel_blocker", "inspire/diclofenac", "opioid", "other_antidiabetic", "statin",
        ]  # fmt: skip
