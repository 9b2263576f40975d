"""The proof for the cohort, on a few made-up patients: sound SQL passes, and each criterion is found known or not."""

import polars as pl
import pytest

from periop.cohorts.build import build_cohort
from periop.leakage.cohort_blindness import prove_cohort
from periop.leakage.raw_rules import attach_records, declared_exceptions
from periop.warehouse import connect
from tests.cohorts.patients import (
    admission,
    at,
    death_in_hospital,
    icu,
    own,
    procedure,
    raw_frames,
    second_stay,
    unit_stay,
)
from tests.leakage.dumps import staged_rows

PATIENTS = {
    "ward": [],
    "same day": [admission(0, 2)],
    "two ICU stays": [icu(at(0, 12), at(1)), icu(at(4), at(5))],
    "a trip out of the ICU": [icu(at(0, 12), at(1, 6)), icu(at(1, 7), at(2, 12))],
    "dies": [death_in_hospital(3)],
    "operated twice": [procedure("5123"), procedure("4573", day=4)],
    "comes back": [admission(40, 45, stay=1), procedure("4573", day=41, stay=1)],
}
DEATH = {"death": {"description": "Death", "outcome": "mortality"}}
MORNINGS = """
    SELECT encounter_id * 10 + day AS sample_id, encounter_id, operated_at + to_hours(24 * day + 6) AS prediction_time
    FROM encounters, range(1, 6) AS _(day) WHERE prediction_time < discharged_at
"""


@pytest.fixture
def prove(tmp_path):
    def run(query, patients=PATIENTS, source="mimic", **fields):
        spec = own(query, source, **{"criteria": {}, "labels": DEATH} | fields)
        staged = staged_rows(tmp_path, source, **raw_frames(source, patients))
        with connect() as db:
            build_cohort(db, spec, staged)
            attach_records(db, staged)
            proof = prove_cohort(db, spec, staged)
            checks = {check.name: check for check in [*proof.checks, declared_exceptions(db, spec)]}
        return checks, {each.criterion: not each.changed for each in proof.eligibility}

    return run


def at_time(time, more=""):
    return f"SELECT encounter_id, {time} AS prediction_time {more} FROM encounters"


@pytest.mark.parametrize(
    "query",
    [
        at_time("operated_at"),
        at_time("discharged_at"),
        at_time("discharged_at + INTERVAL 1 DAY"),
        at_time("least(operated_at + INTERVAL 3 DAYS, discharged_at)"),
        at_time("operated_at + to_hours((hash(encounter_id) % 24)::INTEGER)"),
        at_time("operated_at") + " WHERE encounter_id IN (10, 30, 71)",
        "SELECT encounter_id, left_at AS prediction_time FROM icu_stays WHERE stay_number = 1",
        "SELECT encounter_id, entered_at + INTERVAL 6 HOURS AS prediction_time FROM icu_stays WHERE stay_number = 1",
        "SELECT hash(encounter_id, operated_at) >> 1 AS sample_id, encounter_id, operated_at, "
        "operated_at AS prediction_time FROM operations",
        MORNINGS,
    ],
)
def test_a_time_that_is_known_when_it_comes_passes(prove, query):
    checks, known = prove(query)
    assert {check.result for check in checks.values()} == {"passed"}
    assert all(known.values())


def test_an_eicu_time_may_come_from_an_earlier_unit_of_the_stay(prove):
    patients = {"moved": [second_stay(1000, unitstaytype="transfer")], "stayed": [unit_stay()]}
    query = "SELECT encounter_id, left_at AS prediction_time FROM icu_stays WHERE stay_number = 1"
    assert prove(query, patients, "eicu")[0]["prediction_time"].passed


def test_each_criterion_is_found_known_or_not(prove):
    criteria = {
        "adult": "age >= 18",
        "in_hospital": "prediction_time < discharged_at",
        "no_icu_yet": "encounter_id NOT IN (SELECT encounter_id FROM icu_stays WHERE entered_at < prediction_time)",
        "one_operation": "(SELECT count(*) FROM operations WHERE encounter_id = encounters.encounter_id) = 1",
        "stays_on": "discharged_at > prediction_time + INTERVAL 1 HOUR",  # true of everyone here
        "survives": "NOT died_in_hospital",
    }
    columns = "".join(f", {test} AS keep_{name}" for name, test in criteria.items())
    checks, known = prove(at_time("operated_at + INTERVAL 30 HOURS", columns), criteria={n: n for n in criteria})
    assert checks["prediction_time"].passed
    assert [name for name in criteria if not known[name]] == ["one_operation", "stays_on", "survives"]


@pytest.mark.parametrize(
    "clause",
    ["WHERE NOT died_in_hospital", "QUALIFY admitted_at = max(admitted_at) OVER (PARTITION BY subject_id)"],
)
def test_a_filter_on_later_facts_outside_the_criteria_is_found_too(prove, clause):
    checks, known = prove(f"{at_time('operated_at')} {clause}")
    assert checks["prediction_time"].passed and known == {"Rows of the SQL file": False}


@pytest.mark.parametrize(
    ("time", "result"),
    [
        ("admitted_at", "passed"),
        ("operated_at + INTERVAL 6 HOURS", "passed"),
        ("operated_at - INTERVAL 1 DAY", "failed"),
    ],
)
def test_patients_chosen_by_a_later_code_need_a_time_that_vouches_for_itself(prove, time, result):
    query = f"{at_time(time)} WHERE encounter_id IN (SELECT hadm_id FROM diagnoses_icd)"
    checks, known = prove(query, declared=["demographics"])
    assert (checks["prediction_time"].result, known) == (result, {"Rows of the SQL file": False})


@pytest.mark.parametrize(
    ("time", "fault"),
    [("min", "whose operation is another"), ("max", "would have been earlier")],
)
def test_the_stays_last_operation_is_not_known_to_be_the_last(prove, time, fault):
    query = f"SELECT encounter_id, {time}(operated_at) AS prediction_time, max(operations.operated_at) AS operated_at"
    checks, _ = prove(query + " FROM operations GROUP BY encounter_id")
    assert checks["prediction_time"].failed and fault in checks["prediction_time"].summary
    assert checks["declared_exceptions"].failed == (time == "min")


@pytest.mark.parametrize("time", ["admitted_at", "operated_at - INTERVAL 7 DAYS"])
def test_an_earlier_prediction_sees_the_operation_only_if_it_was_planned(prove, time):
    assert prove(at_time(time))[0]["declared_exceptions"].failed
    assert {check.result for check in prove(at_time(time), planned=True)[0].values()} == {"passed"}


def test_an_earlier_prediction_that_is_not_told_of_the_operation_passes(prove):
    checks, _ = prove(at_time("admitted_at"), declared=["demographics", "urgency"])
    assert {check.result for check in checks.values()} == {"passed"}


ICU = "FROM icu_stays WHERE icu_stays.encounter_id = encounters.encounter_id"


@pytest.mark.parametrize(
    ("label", "result"),
    [
        (f"EXISTS ({ICU})", "failed"),
        (f"EXISTS ({ICU} AND entered_at > prediction_time)", "passed"),
        (f"NOT EXISTS ({ICU} AND entered_at > prediction_time)", "passed"),
        (f"NOT EXISTS ({ICU})", "failed"),
        (f"if(EXISTS ({ICU} AND entered_at <= prediction_time), NULL, EXISTS ({ICU}))", "passed"),
        ("discharged_at < prediction_time + INTERVAL 2 DAYS", "passed"),
        ("died_in_hospital", "passed"),
        ("encounter_id IN (10, 30)", "not checked"),  # a chart review, typed in
    ],
)
def test_an_own_label_must_not_be_settled_already(prove, label, result):
    query = at_time("operated_at + INTERVAL 30 HOURS", f", {label} AS label_mine")
    assert prove(query, labels={"mine": {"description": "Mine"}})[0]["label_blindness"].result == result


def test_sql_that_reads_a_file_itself_is_not_called_passed(prove, tmp_path):
    pl.DataFrame({"encounter_id": [10, 20], "label_mine": [0, 1]}).write_csv(tmp_path / "review.csv")
    query = f"{at_time('operated_at', ', label_mine')} JOIN '{tmp_path / 'review.csv'}' USING (encounter_id)"
    checks, known = prove(query, labels={"mine": {"description": "Mine"}})
    assert [checks[name].result for name in ("prediction_time", "label_blindness")] == ["not checked"] * 2
    assert "review.csv" in checks["label_blindness"].summary and not known
