import pytest

from periop.sources.timing import Timing
from tests.sources.events.seen import patient

# The later stay has the lower id.
ADMISSIONS = """
    subject_id | hadm_id | admittime        | dischtime
    1          | 900     | 2150-01-01 08:00 | 2150-01-05 12:00
    1          | 100     | 2150-06-01 07:15 | 2150-06-09 12:00
"""
DIAGNOSES = """
    subject_id | hadm_id | icd_code | icd_version
    1          | 900     | I10      | 10
    1          | 100     | N179     | 10
"""
PROCEDURES = """
    subject_id | hadm_id | chartdate  | icd_code | icd_version
    1          | 100     | 2150-06-03 | 0066     | 9
"""
LABS = """
    subject_id | itemid | charttime        | storetime        | valuenum
    1          | 50912  | 2150-06-01 06:00 | 2150-06-01 07:59 | 1         # just in time
    1          | 50912  | 2150-06-01 06:00 | 2150-06-01 08:00 | 2         # on the boundary
    1          | 50912  | 2150-06-01 07:30 | 2150-06-01 09:10 | 3         # drawn before, reported after
    1          | 50912  | 2150-06-01 08:30 | 2150-06-01 07:00 | 4         # stored before it was drawn
    1          | 50912  | 2150-06-01 01:59 |                  | 5         # six hours are assumed
    1          | 50912  | 2150-06-01 02:00 |                  | 6
    2          | 50912  | 2150-06-01 01:00 | 2150-06-01 01:30 | 7         # someone else
"""


def test_a_result_is_visible_only_once_reported():
    with patient("mimic", labevents=LABS) as seen:
        assert seen.values("2150-06-01 08:00") == [5, 1]


def test_the_papers_timing_shows_a_result_from_its_draw():
    with patient("mimic", Timing(event_time=True), labevents=LABS) as seen:
        assert seen.values("2150-06-01 08:00") == [5, 6, 1, 2, 3]


def test_diagnoses_come_from_earlier_stays_whatever_their_ids():
    with patient("mimic", admissions=ADMISSIONS, diagnoses_icd=DIAGNOSES) as seen:
        assert seen.codes("2150-01-02", "diagnosis") == []
        assert seen.codes("2150-06-02", "diagnosis") == ["diagnosis/icd10/I10"]


def test_event_time_alone_does_not_reveal_billing_codes():
    billing = {"admissions": ADMISSIONS, "diagnoses_icd": DIAGNOSES, "procedures_icd": PROCEDURES}
    with patient("mimic", Timing(event_time=True), **billing) as seen:
        assert seen.codes("2150-06-08", "diagnosis") == ["diagnosis/icd10/I10"]
        assert seen.codes("2150-06-08", "procedure") == []


def test_index_diagnoses_reach_an_operation_on_the_day_of_admission():
    with patient("mimic", Timing(index_diagnoses=True), admissions=ADMISSIONS, diagnoses_icd=DIAGNOSES) as seen:
        assert seen.codes("2150-06-01 00:00", "diagnosis") == ["diagnosis/icd10/I10", "diagnosis/icd10/N179"]


@pytest.mark.parametrize("discharge", ["2150-05-30 12:00", ""])
def test_a_stay_that_ends_before_it_starts_or_never_has_no_early_diagnoses(discharge):
    admissions = f"subject_id | hadm_id | admittime | dischtime \n 1 | 100 | 2150-06-01 07:15 | {discharge}"
    with patient("mimic", admissions=admissions, diagnoses_icd=DIAGNOSES) as seen:
        assert seen.codes("2150-06-01 00:00") == []


def test_a_billed_procedure_waits_for_discharge():
    with patient("mimic", admissions=ADMISSIONS, procedures_icd=PROCEDURES) as seen:
        assert seen.codes("2150-06-09 12:00", "procedure") == []
        assert seen.codes("2150-06-09 12:01", "procedure") == ["procedure/icd9/0066"]


def test_a_dated_procedure_is_never_visible_on_its_own_day():
    with patient("mimic", Timing(dated_procedures=True), admissions=ADMISSIONS, procedures_icd=PROCEDURES) as seen:
        assert seen.codes("2150-06-03 10:00", "procedure") == []
        assert seen.codes("2150-06-04 00:01", "procedure") == ["procedure/icd9/0066"]


def test_nothing_from_the_day_of_surgery_is_preoperative():
    gases = """
        subject_id | itemid | charttime        | storetime        | valuenum
        1          | 50820  | 2150-06-02 08:40 | 2150-06-02 08:45 | 7.40      # before ICU admission, but in theatre
        1          | 50820  | 2150-06-02 11:00 | 2150-06-02 11:05 | 7.31
    """
    transfers = "subject_id | careunit | intime \n 1 | Surgical Intensive Care Unit (SICU) | 2150-06-02 09:30"
    with patient("mimic", labevents=gases, transfers=transfers) as seen:
        assert seen.codes("2150-06-02 00:00") == []
        assert seen.codes("2150-06-03 00:00") == ["lab/ph", "encounter/unit/intensive_care", "lab/ph"]


def test_clinic_readings_count_from_the_end_of_their_day_in_metric_units():
    omr = """
        subject_id | chartdate  | result_name     | result_value
        1          | 2150-06-01 | Blood Pressure  | 120/80
        1          | 2150-06-01 | Height (Inches) | 70
        1          | 2150-06-01 | Weight (Lbs)    | 200
    """
    with patient("mimic", omr=omr) as seen:
        assert seen.events("2150-06-01 23:59") == []
        assert seen.events("2150-06-02 00:01") == [
            ("demographic/height", 177.8),
            ("demographic/weight", 90.7185),
            ("vital/diastolic_pressure", 80),
            ("vital/systolic_pressure", 120),
        ]


def test_icu_rows_wait_until_they_are_stored():
    times = "2150-06-01 06:00 | 2150-06-01 09:00"
    tables = {
        "d_items": "itemid | label \n 221906 | Norepinephrine",
        "chartevents": f"subject_id | itemid | charttime | storetime | valuenum \n 1 | 223761 | {times} | 98.6",
        "outputevents": f"subject_id | itemid | charttime | storetime | value \n 1 | 226559 | {times} | 40",
        "inputevents": f"subject_id | itemid | starttime | storetime | amount \n 1 | 221906 | {times} | 8",
        "procedureevents": f"subject_id | itemid | starttime | storetime | value \n 1 | 225792 | {times} | 6000",
    }
    with patient("mimic", **tables) as seen:
        assert seen.events("2150-06-01 09:00") == []
        assert seen.events("2150-06-01 09:01") == [
            ("medication/vasopressor", None),  # never the total
            ("procedure/mimic/225792", None),  # never the duration
            ("vital/temperature", 37),
            ("vital/urine_output", 40),
        ]


def test_the_heart_rhythm_is_a_category():
    rhythms = ["AF (Atrial Fibrillation)", "V Paced", "ST (Sinus Tachycardia)", "Asystole"]
    rows = "".join(f"\n 1 | 220048 | 2150-06-0{day} | {text}" for day, text in enumerate(rhythms, 1))
    with patient("mimic", chartevents="subject_id | itemid | charttime | value" + rows) as seen:
        assert seen.codes(None) == [
            f"vital/rhythm/{name}" for name in ("atrial_fibrillation", "paced", "sinus", "other")
        ]


def test_doubtful_rows_are_counted():
    labs = """
        subject_id | itemid | charttime  | valuenum | valueuom
        1          | 50912  | 2150-06-01 | 1.1      | MG/DL
        1          | 50983  | 2150-06-01 | 140      | mmol/L    # the same as mEq/L
        1          | 50912  | 2150-06-01 | 20       | umol/L    # in range, but not this unit
        1          | 50912  | 2150-06-01 | 97       | mg/dL
        1          | 50912  | 2150-06-01 |          | mg/dL
        1          | 50912  |            | 1.2      | mg/dL
        1          | 51234  | 2150-06-01 | 3        | g
        1          | 51234  | 2150-06-01 | nan      | g
    """
    transfers = "subject_id | careunit | intime \n 1 | Nursery | 2150-06-01"
    with patient("mimic", labevents=labs, transfers=transfers, admissions=ADMISSIONS, diagnoses_icd=DIAGNOSES) as seen:
        assert seen.events(None, "lab") == [("lab/creatinine", 1.1), ("lab/mimic/51234", 3), ("lab/sodium", 140)]
        assert seen.problems() == [
            ("diagnoses_icd", "code not in d_icd_diagnoses", None, True, 2),
            ("labevents", "implausible value", "lab/creatinine", False, 1),
            ("labevents", "implausible value", "lab/mimic/51234", False, 1),
            ("labevents", "no numeric value", None, False, 1),
            ("labevents", "no time", None, False, 1),
            ("labevents", "outside the dictionary", None, True, 1),
            ("labevents", "unknown unit: umol/L", "lab/creatinine", False, 1),
            ("transfers", "unknown care unit: Nursery", None, True, 1),
        ]
