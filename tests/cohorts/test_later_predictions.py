"""Labels from a prediction time that follows the operation, and predictions that repeat."""

import pytest

from periop.errors import PeriopError
from tests.cohorts.patients import (
    Built,
    admission,
    at,
    bedside,
    case,
    changed,
    creatinine,
    death_in_hospital,
    diagnosis,
    icu,
    own,
    person,
    procedure,
    unit_stay,
)

VENTILATION, ARREST = 225792, 225466
N = None


def creatinines(*values):
    """One a day at 05:00, from the day before the operation."""
    return [creatinine(at(day, 5), value) for day, value in enumerate(values, -1)]


# Each morning's label, from 06:00 on the day after the operation.
MORNINGS = {
    "dies at noon on day 4": ("mortality", [0, 0, 1, 1], [death_in_hospital(4)]),
    "dies exactly 48 hours on": ("mortality", [0, 1, 1], [death_in_hospital(4, 6)]),
    "home on day 2, dead by date on day 3": ("mortality", [N, 1], [admission(0, 2), person(dod=at(3))]),
    "reintubated at noon on day 4": (
        "respiratory_failure",
        [0, 0, 1, 1, N, N, N],
        [bedside(VENTILATION, at(4, 12), at(5))],
    ),
    "never weaned": ("respiratory_failure", [1, 1, N, N, N, N, N], [bedside(VENTILATION, at(0, 14), at(6))]),
    "only a code": ("respiratory_failure", [0] * 7, [diagnosis("J9600")]),
    "stage 1 on day 2, stage 2 on day 5": ("aki", [1, 0, 1, 1, 0, N, N], creatinines(1, 1, 1, 1.5, 1.5, 1.5, 2, 2)),
    "stage 3 on day 2": ("aki", [1, N, N, N, N, N, N], creatinines(1, 1, 1, 3, 4, 5)),
    "dialysis billed on day 3": (
        "aki",
        [N, 1, N, N, N, N, N],
        [*creatinines(1, 1, 1, 1, 1, 1, 1), procedure("5123"), procedure("3995", day=3)],
    ),
    "in the ICU until day 2, back on day 5": (
        "icu_admission",
        [N, N, 0, 1, 1, N, 0],
        [icu(at(0, 12), at(2, 12)), icu(at(5, 12), at(6, 12))],
    ),
    "home on day 2, in an ICU on day 3": (
        "icu_admission",
        [0, 1],
        [admission(0, 2), admission(3, 9, stay=1), icu(at(3, 12), at(5), stay=1)],
    ),
    "home on day 3": ("los_days", [2, 1, 0], [admission(0, 3)]),
}


def labels(**outcomes):
    return {name: {"description": name, "outcome": name, **window} for name, window in outcomes.items()}


def predicted_at(time, source="mimic", **outcomes):
    query = f"SELECT encounter_id, {time} AS prediction_time FROM encounters WHERE operated_at IS NOT NULL"
    return own(query, source, criteria={}, labels=labels(**outcomes))


@pytest.fixture(scope="module")
def mornings():
    patients = {name: facts for name, (*_, facts) in MORNINGS.items()} | {"home the same day": [admission(0, 0)]}
    return Built(changed("postop_mimic", split={"method": "stratified"}), patients)


@pytest.mark.parametrize("name", MORNINGS)
def test_each_morning_has_its_own_label(mornings, name):
    label, expected, _ = MORNINGS[name]
    assert mornings.samples_of(name)[f"label_{label}"].to_list() == expected


def test_repeats_get_ids_and_times_and_are_counted(mornings):
    samples = mornings.samples_of("home on day 3")
    assert samples["prediction_time"].to_list() == [at(1, 6), at(2, 6), at(3, 6)]
    assert (samples["sample_id"] - 1000 * samples["encounter_id"]).to_list() == [0, 1, 2]
    last = mornings.summary.attrition[-1]
    assert (last.removed, last.samples) == (1, mornings.samples.height)
    assert any("respiratory_failure reads no billing code" in note for note in mornings.summary.notes)


def test_onset_counts_at_once_from_a_prediction_on_the_operations_day():
    arrests = {hour: [bedside(ARREST, at(0, hour))] for hour in (17, 18, 19)}
    built = Built(predicted_at("operated_at + INTERVAL 18 HOURS", cardiac={"hours": 6}), arrests)
    assert [built[hour]["label_cardiac"] for hour in arrests] == [None, None, 1]


def test_a_sign_before_the_gap_of_a_later_operation_counts():
    arrests = {day: [bedside(ARREST, at(day, 12))] for day in (-5, -2, 0, 1)}
    built = Built(predicted_at("operated_at - INTERVAL 3 DAYS", cardiac={}), arrests)
    assert [built[day]["label_cardiac"] for day in arrests] == [None, 1, None, 1]


def test_a_window_that_closes_with_the_gap_shows_no_complication():
    for hours, expected in ((24, None), (25, 0)):
        assert (
            Built(predicted_at("operated_at", cardiac={"hours": hours}), {"well": []})["well"]["label_cardiac"]
            == expected
        )


def test_a_code_of_a_stay_that_begins_after_the_window_does_not_count():
    stays = {day: [admission(day, 10), diagnosis("I2699")] for day in (-15, -1)}
    built = Built(predicted_at("operated_at - INTERVAL 40 DAYS", vte={"days": 30}), stays)
    assert [built[day]["label_vte"] for day in stays] == [1, 0]


def test_only_a_death_within_its_window_leaves_icu_readmission_unknown():
    deaths = {day: [icu(at(0, 12), at(1)), death_in_hospital(day)] for day in (2, 9)}
    built = Built(predicted_at("operated_at + INTERVAL 1 DAY", icu_readmission={"hours": 48}), deaths)
    assert [built[day]["label_icu_readmission"] for day in deaths] == [None, 0]


def test_icu_readmission_is_unknown_for_every_eicu_stay_with_no_discharge_status():
    def stays(status):
        later = {"hospitaladmitoffset": -3060, "hospitaldischargeoffset": 11400}
        return [unit_stay(hospitaldischargestatus=status), unit_stay(stay=1, hospitaldischargestatus=status, **later)]

    built = Built(
        predicted_at("operated_at", "eicu", icu_readmission={}), {"alive": stays("Alive"), "blank": stays(None)}
    )
    assert (built["alive"]["label_icu_readmission"], built["blank"]["label_icu_readmission"]) == (1, None)


def test_prolonged_ventilation_begins_at_its_48th_hour():
    episodes = {hours: [bedside(VENTILATION, at(0, 14), at(0, 14 + hours))] for hours in (48, 60)}
    built = Built(predicted_at("operated_at", prolonged_ventilation={"days": 30}), episodes)
    assert [built[hours]["label_prolonged_ventilation"] for hours in episodes] == [0, 1]
    assert built.outcome(60, "prolonged_ventilation")["onset"] == at(2, 14)


def test_after_discharge_only_death_and_readmission_in_a_window_are_at_risk():
    spec = predicted_at(
        "discharged_at + INTERVAL 1 DAY", mortality={}, los_days={"kind": "days"}, readmission={"days": 30}, aki={}
    )
    windowed = {"later_death": spec.labels["mortality"].model_copy(update={"days": 30})}
    patients = {"well": creatinines(1, 1, 1), "dead": [death_in_hospital(3)], "dies later": [person(dod=at(20))]}
    built = Built(spec.model_copy(update={"labels": spec.labels | windowed}), patients)
    rows = built.samples.sort("sample_id").select("^label_.*$").rows()
    assert rows == [(N, N, 0, N, 0), (N, N, N, N, N), (N, N, 0, N, 1)]
    assert ("mortality", "unknown", "discharged by the prediction time", 2) in built.summary.tables["evidence"].rows
    assert ("los_days", "unknown", "dead by the prediction time", 1) in built.summary.tables["evidence"].rows


def test_a_vitaldb_stay_counts_from_a_later_prediction_time():
    spec = predicted_at(
        "operated_at + INTERVAL 3 DAYS", "vitaldb", mortality={}, long_stay={}, los_days={"kind": "days"}
    )
    built = Built(spec, {days: [case(days)] for days in (3, 10, 11)} | {"dead": [case(2, death_inhosp=1)]})
    assert built.samples.sort("sample_id").select("^label_.*$").rows() == [(N, N, N), (0, 0, 7), (0, 1, 8), (N, N, N)]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (predicted_at("discharged_at", vte={"days": 30}), "predicted after their operation"),
        (predicted_at("operated_at", vte={"days": 29}), "window is under 30 days"),
        (predicted_at("discharged_at + INTERVAL 1 DAY", "vitaldb", icu_stay={}), "predicted after their operation"),
    ],
)
def test_an_outcome_with_only_untimed_evidence_is_refused(spec, cause):
    with pytest.raises(PeriopError, match=f"is untimed, and .*{cause}"):
        Built(spec, {"anyone": [case()] if spec.source == "vitaldb" else []})


REOPERATION = """
    SELECT
        encounter_id, min(operated_at) + INTERVAL 30 HOURS AS prediction_time,
        count(*) > 1 AS label_again, min(operated_at) FILTER (procedure_group = 'colorectal_resection') AS onset_again
    FROM operations GROUP BY encounter_id
"""


def test_an_own_label_with_an_onset_is_put_in_each_samples_window():
    fields = {"criteria": {}, "labels": {"again": {"description": "Reoperation", "hours": 48}}}
    spec = own(REOPERATION, prediction_time={"every": "1d", "during": "5d"}, **fields)
    built = Built(spec, {"twice": [procedure("5123"), procedure("4573", day=4)], "once": []})
    assert built.samples_of("twice")["label_again"].to_list() == [0, 1, 1, N, N]
    assert built.samples_of("once")["label_again"].to_list() == [0] * 5
    with pytest.raises(PeriopError, match="1 row has a label_again of 1 with no onset_again"):
        Built(spec, {"untimed": [procedure("5123"), procedure("3612", day=4)]})


def test_an_own_label_is_null_for_the_dead():
    query = "SELECT encounter_id, discharged_at AS prediction_time, 0 AS label_mine FROM encounters"
    built = Built(own(query, criteria={}), {"alive": [], "dead": [death_in_hospital(3)]})
    assert (built["alive"]["label_mine"], built["dead"]["label_mine"]) == (0, None)
