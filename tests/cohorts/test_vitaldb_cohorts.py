from datetime import datetime, timedelta

import pytest

from periop.cohorts.build import create_cohort
from periop.errors import PeriopError
from tests.cohorts.patients import SPECS, Built, case
from tests.raw import raw

START = datetime(2100, 1, 1)


def creatinine(hours_after_surgery, value):
    return "lab_data", {"name": "cr", "dt": 7200 + 3600.0 * hours_after_surgery, "result": float(value)}


LABELS = {
    "seven days": ("long_stay", 0, [case(7)]),
    "eight days": ("long_stay", 1, [case(8)]),
    "an early death": ("long_stay", None, [case(3, death_inhosp=1)]),
    "a late death": ("long_stay", 1, [case(20, death_inhosp=1)]),
    "placeholder dates": ("long_stay", None, [case(adm=-3_690_000_000, dis=-3_690_000_000)]),
    "home the same day": ("los_days", 0, [case(0)]),
    "one case with ICU days": ("icu_stay", 1, [case(icu_days=2)]),
    "two cases with ICU days": ("icu_stay", None, [case(icu_days=2), case(icu_days=2, stay=1)]),
    "two cases with none, which could only be 0": ("icu_stay", None, [case(), case(stay=1)]),
    "0.3 up at 48 hours": ("aki", 1, [case(preop_cr=0.9), creatinine(48, 1.2)]),
    "0.3 up at 49 hours": ("aki", 0, [case(preop_cr=0.9), creatinine(49, 1.2)]),
    "half up on day 7": ("aki", 1, [case(preop_cr=0.8), creatinine(168, 1.2)]),
    "half up on day 8": ("aki", None, [case(preop_cr=0.8), creatinine(169, 1.2)]),
    "an earlier result as baseline": ("aki", 1, [case(), creatinine(-500, 0.8), creatinine(24, 1.2)]),
    "no creatinine afterwards": ("aki", None, [case(preop_cr=0.8)]),
    "failed kidneys": ("aki", None, [case(preop_cr=6.0), creatinine(24, 8)]),
}


@pytest.fixture(scope="module")
def built():
    others = {
        "baby": [case(age="0.3")],
        "over 89": [case(age=">89")],
        "donor": [case(dx="Cadaveric donor")],
        "ASA 6, and no donor": [case(asa=6)],
        "recording first": [case(anestart=300)],
    }
    return Built(SPECS["dpwm_vitaldb"], {name: facts for name, (*_, facts) in LABELS.items()} | others)


@pytest.mark.parametrize("name", LABELS)
def test_label(built, name):
    label, expected, _ = LABELS[name]
    assert built[name][f"label_{label}"] == expected


def test_who_is_in(built):
    assert built["baby"] is built["donor"] is None
    assert (built["over 89"]["group_age"], built["ASA 6, and no donor"]["group_asa"]) == ("80+", "6")


def test_the_cut_is_the_earlier_of_anaesthesia_and_the_recording(built):
    assert built["seven days"]["prediction_time"] == START - timedelta(seconds=600)
    assert built["recording first"]["prediction_time"] == START


def test_the_intraoperative_cohort_needs_a_recording_and_predicts_at_the_end_of_surgery():
    minute = ("track_minutes", {"track": "Solar8000/HR", "minute_end": 60})
    built = Built(SPECS["dpwm_vitaldb_intraop"], {"recorded": [case(), minute], "not": [case()]})
    assert built.samples["prediction_time"].to_list() == [START + timedelta(hours=2)]
    assert built.removed("recording") == 1
    with raw("vitaldb") as db, pytest.raises(PeriopError, match="needs recordings"):
        create_cohort(db, SPECS["dpwm_vitaldb_intraop"], ["track_minutes"])
