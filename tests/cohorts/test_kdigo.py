"""KDIGO's stages, through the whole MIMIC-IV cohort. A stage of None is an unknown label."""

import pytest

from tests.cohorts.patients import Built, admission, at, bedside, changed, charted, creatinine, diagnosis, procedure

WEIGHT = ("chartevents", {"itemid": 226512, "charttime": at(0, 12), "valuenum": 80.0})
STEADY = [creatinine(at(-1), 1), creatinine(at(1, 1), 1)]
FOLEY, IRRIGANT_IN, IRRIGANT_OUT = 226559, 227488, 227489


def rise(before, after, hours):
    return [creatinine(at(1, 6), before), creatinine(at(1, 6 + hours), after)]


def output(hour, ml, itemid=FOLEY):
    return "outputevents", {"itemid": itemid, "charttime": at(1, hour), "value": float(ml)}


def hourly(ml, hours):
    return [WEIGHT, *STEADY, *(output(hour, ml) for hour in range(hours + 1))]


CASES = {
    "0.9 to 1.2 in a day, which doubles miss": (1, rise(0.9, 1.2, 24)),
    "1.1 to 1.4 in a day": (1, rise(1.1, 1.4, 24)),
    "1.0 to 1.3 in 48 hours": (1, rise(1.0, 1.3, 48)),
    "1.0 to 1.3 in 49 hours": (0, rise(1.0, 1.3, 49)),
    "0.8 to 1.2 in 5 days": (1, rise(0.8, 1.2, 120)),
    "1.0 to 2.0 in 6 days": (2, rise(1.0, 2.0, 144)),
    "1.1 to 3.3 in 3 days": (3, rise(1.1, 3.3, 72)),
    "4.2 to 4.5 in a day": (3, rise(4.2, 4.5, 24)),
    "4.2 to 4.8 in a day, from above the old fixed start of 3.7": (3, rise(4.2, 4.8, 24)),
    "a steady 4.5": (0, rise(4.5, 4.5, 24)),
    "a steady 4.8": (0, rise(4.8, 4.8, 24)),
    "a clinic's baseline of two months before": (2, [creatinine(at(-60), 1), creatinine(at(3), 2)]),
    "no creatinine afterwards": (None, [creatinine(at(-1), 1)]),
    "one creatinine, with nothing to compare": (None, [creatinine(at(2), 3)]),
    "an implausible creatinine": (0, [*STEADY, creatinine(at(2), 88)]),
    "a rise on the operation's day": (3, [creatinine(at(-1), 1), creatinine(at(0, 23), 2), creatinine(at(2), 3)]),
    "a rise on the day that passes": (0, [creatinine(at(-1), 1), creatinine(at(0, 23), 2), creatinine(at(2), 1)]),
    "a rise on the day, and nothing after": (None, [creatinine(at(-1), 1), creatinine(at(0, 23), 2)]),
    "stage 2 before, and no worse": (0, [creatinine(at(-4), 1), creatinine(at(-3), 2), creatinine(at(2), 2)]),
    "stage 2 before, then 3": (3, [creatinine(at(-4), 1), creatinine(at(-3), 2), creatinine(at(2), 3)]),
    "stage 3 before": (None, [creatinine(at(-4), 1), creatinine(at(-3), 3), creatinine(at(2), 5)]),
    "admitted for it, and worse after": (2, [*rise(1, 2, 24), diagnosis("N179", seq_num=1)]),
    "dialysis with no creatinine": (None, [bedside(225802, at(3))]),
    "dialysis only in the chart": (3, [*STEADY, charted(226499, at(3), 2000)]),
    "a dialysis mode only in the chart": (3, [*STEADY, charted(227290, at(3), "CVVHDF")]),
    "an idle peritoneal catheter": (0, [*STEADY, charted(225965, at(3), "Clamped")]),
    "dialysis from the day, running on": (3, [*STEADY, bedside(225802, at(0, 20), at(2))]),
    "dialysis for weeks before": (None, [*STEADY, bedside(225802, at(-20), at(2))]),
    "a rise on day 30": (1, [*STEADY, creatinine(at(29), 1), creatinine(at(30, 23), 1.4)]),
    "a rise on day 31": (0, [*STEADY, creatinine(at(30), 1), creatinine(at(31), 1.4)]),
    "dialysis in the ICU": (3, [*STEADY, bedside(225802, at(3))]),
    "dialysis billed on a ward": (3, [*STEADY, procedure("5123"), procedure("5A1D70Z", day=4)]),
    "chronic dialysis": (None, [*rise(4.2, 6, 24), diagnosis("N186")]),
    "dialysis in an earlier admission": (None, [*STEADY, admission(-99, -90, stay=1), diagnosis("V4511", stay=1)]),
    "a code that steady creatinines deny": (0, [*STEADY, diagnosis("N179")]),
    "40 mL/h at 80 kg": (0, hourly(40, 24)),
    "35 mL/h for 5 hours": (0, hourly(35, 5)),
    "35 mL/h for 6 hours": (1, hourly(35, 6)),
    "35 mL/h for 12 hours": (2, hourly(35, 12)),
    "20 mL/h for 24 hours": (3, hourly(20, 24)),
    "no urine for 12 hours": (3, hourly(0, 12)),
    "140 mL every 4 hours": (1, [WEIGHT, *STEADY, *(output(hour, 140) for hour in (0, 4, 8))]),
    "a gap in charting is not zero": (None, [WEIGHT, output(1, 200), output(24, 10)]),
    "oliguria with no weight": (0, hourly(10, 12)[1:]),
    "irrigant nets 200 mL": (
        0,
        [WEIGHT, *STEADY, output(5, 20), output(8, 40), output(10, 3000, IRRIGANT_IN), output(11, 3200, IRRIGANT_OUT)],
    ),
    "irrigant is not urine": (
        1,
        [WEIGHT, *STEADY, output(5, 20), output(8, 40), output(10, 3000, IRRIGANT_IN), output(11, 3190, IRRIGANT_OUT)],
    ),
    "irrigant still in the bladder": (
        0,
        [*hourly(50, 12), output(8, 3000, IRRIGANT_IN), output(11, 3000, IRRIGANT_OUT)],
    ),
}


@pytest.fixture(scope="module")
def built():
    patients = {name: facts for name, (_, facts) in CASES.items()} | {"coded": [diagnosis("N179")]}
    return Built(changed("dpwm_mimic", split={"method": "stratified"}), patients)


@pytest.mark.parametrize("name", CASES)
def test_stage(built, name):
    stage, _ = CASES[name]
    assert built[name]["label_aki"] == (None if stage is None else int(stage > 0))
    assert built.outcome(name, "aki")["value"] == (stage or None)


def test_onset_is_the_first_result_that_meets_a_stage(built):
    outcome = built.outcome("1.0 to 2.0 in 6 days", "aki")
    assert (outcome["onset"], outcome["evidence"]) == (at(7, 6), "creatinine, stage 2")


def test_with_no_creatinine_other_evidence_counts_only_in_a_composite(built):
    for name in ("coded", "dialysis with no creatinine"):
        assert (built[name]["label_aki"], built[name]["label_any_complication"]) == (None, 1)
    assert built["a rise on the day, and nothing after"]["label_any_complication"] is None


def test_the_summary_counts_what_each_label_rests_on(built):
    rows = {row[:3]: row[3] for row in built.summary.tables["evidence"].rows}
    assert (rows["aki", "1", "urine output"], rows["aki", "unknown", "chronic condition"]) == (6, 2)


@pytest.mark.parametrize(
    ("settings", "labels"),
    [({"aki_by_urine": False}, [0, 1, 0, 1]), ({"coded_events": True}, [0, 0, 1, 0])],
)
def test_settings_narrow_the_evidence(settings, labels):
    names = ["no urine for 12 hours", "1.1 to 1.4 in a day", "a code that steady creatinines deny"]
    patients = {name: CASES[name][1] for name in [*names, "a rise on the operation's day"]}
    built = Built(changed("dpwm_mimic", split={"method": "stratified"}, **settings), patients)
    assert [built[name]["label_aki"] for name in patients] == labels
