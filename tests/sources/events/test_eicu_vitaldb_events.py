import pytest

from periop.sources.timing import Timing
from tests.sources.events.seen import patient

REVISED = """
    patientunitstayid | labname   | labresultoffset | labresultrevisedoffset | labresult
    1                 | potassium | 100             | 130                    | 5.8
    1                 | potassium | 100             | 400                    | 4.1
"""
CASE = """
    caseid | adm    | anestart | opstart | opend | aneend | caseend | preop_cr | preop_dm | preop_htn | intraop_ebl
    1      | -90000 | -600     | 1800    | 7200  | 7800   | 8000    | 1.1      | 1        | 0         | 900
"""


def test_a_revised_result_shows_the_value_of_its_time_once():
    with patient("eicu", lab=REVISED) as seen:
        assert [seen.values(cut) for cut in (120, 200, 400, 500, None)] == [[], [5.8], [5.8], [4.1], [4.1]]


def test_the_papers_timing_shows_the_last_revision_from_the_draw():
    with patient("eicu", Timing(event_time=True), lab=REVISED) as seen:
        assert seen.values(120) == [4.1]


def test_a_withdrawn_or_repeated_result_is_not_shown_again():
    with patient("eicu", lab=REVISED + "1 | potassium | 100 | 400 | 4.1 \n 1 | potassium | 100 | 600 |") as seen:
        assert [seen.values(cut) for cut in (500, 700)] == [[4.1], []]


def test_units_agree_across_sources():
    lab = """
        patientunitstayid | labname         | labresultoffset | labresult | labmeasurenamesystem
        1                 | Base Deficit    | 1               | 3         | mEq/L
        1                 | CRP             | 2               | 1.5       | mg/dL
        1                 | ionized calcium | 3               | 4.81      | mg/dL
        1                 | ionized calcium | 4               | 1.15      | mg/dL  # really mmol/L
    """
    with patient("eicu", lab=lab) as seen:
        assert seen.codes(None) == ["lab/base_excess", "lab/crp", *["lab/ionised_calcium"] * 2]
        assert seen.values(None) == pytest.approx([-3, 15, 1.2, 1.15], abs=1e-3)
    with patient("vitaldb", lab_data="caseid | dt | name | result \n 1 | 0 | crp | 1.5") as seen:
        assert seen.events(None) == [("lab/crp", 15)]


def test_only_chronic_history_of_the_first_day_is_declared():
    pasthistory = """
        patientunitstayid | pasthistoryenteredoffset | pasthistorypath
        1                 | 100                      | x/Congestive Heart Failure/CHF - class II
        1                 | 200                      | x/Congestive Heart Failure/CHF
        1                 | 100                      | x/Non-Insulin Dependent Diabetes/medication dependent
        1                 | 100                      | x/Myocardial Infarction/MI - within 6 months
        1                 | 100                      | x/Pulmonary Embolism/pulmonary embolism - date unknown
        1                 | 5000                     | x/Renal Failure/renal failure - hemodialysis
    """
    with patient("eicu", pasthistory=pasthistory) as seen:
        assert seen.codes(-360) == ["declared/history/diabetes", "declared/history/heart_failure"]


def test_the_problem_list_counts_from_its_entry_with_both_icd_versions():
    diagnosis = "patientunitstayid | diagnosisoffset | icd9code \n 1 | 30 | 038.9, E980.2, E87.2, V08"
    with patient("eicu", diagnosis=diagnosis) as seen:
        assert seen.codes(30) == []
        assert seen.codes(31) == [f"diagnosis/icd{code}" for code in ("10/E872", "9/0389", "9/E9802", "9/V08")]


def test_eicu_vital_signs():
    nursecharting = """
        patientunitstayid | nursingchartoffset | nursingchartentryoffset | nursingchartcelltypevalname | nursingchartvalue
        1                 | 10                 | 90                      | GCS Total                   | 14
        1                 | 10                 | 10                      | GCS Total                   | Unable to score
    """  # noqa: E501
    monitors = {
        "vitalperiodic": "patientunitstayid | observationoffset | sao2 \n 1 | 20 | 97",
        "vitalaperiodic": "patientunitstayid | observationoffset | noninvasivemean \n 1 | 20 | 70",
    }
    with patient("eicu", nursecharting=nursecharting, **monitors) as seen:
        assert [seen.values(cut) for cut in (20, 25, 90, 91)] == [[], [70], [70, 97], [14, 70, 97]]
        assert seen.problems() == [("nursecharting", "no numeric value", None, False, 1)]


def test_vitaldb_shows_its_assessment_before_anaesthesia_and_its_totals_only_afterwards():
    with patient("vitaldb", clinical_data=CASE) as seen:
        assert seen.codes(-600) == ["encounter/admission/unknown", "diagnosis/vitaldb/diabetes", "lab/creatinine"]
        assert [seen.values(cut, "vital") for cut in (7200, 8000, 8001)] == [[], [], [900]]


def test_a_placeholder_admission_time_is_counted_not_used():
    with patient("vitaldb", clinical_data=CASE.replace("-90000", "-3685366320")) as seen:
        assert seen.features(-600)["hours_in_hospital"] is None
        assert seen.problems() == [("clinical_data", "implausible time", "encounter/admission/unknown", False, 1)]


def test_a_vitaldb_result_takes_two_hours_and_is_shown_once():
    with patient("vitaldb", lab_data="caseid | dt | name | result" + "\n 1 | -100 | cr | 0.9" * 2) as seen:
        assert [seen.values(cut) for cut in (7100, 7101)] == [[], [0.9]]


def test_a_recorded_minute_is_visible_once_it_has_ended():
    minutes = """
        caseid | track             | minute_end | mean | std | min | max
        1      | Solar8000/ART_MBP | 60         | -7   | 0   | -7  | -7   # the line is not connected yet
        1      | Solar8000/ART_MBP | 120        | 60   | 2   | 55  | 66
        1      | SNUADC/ART        | 180        | 80   | 20  | 50  | 130
    """
    with patient("vitaldb", track_minutes=minutes) as seen:
        assert seen.events(120) == []
        assert seen.events(180) == [("vital/arterial_mean_pressure", 60)]
        assert seen.values(181, "vital/arterial_wave") == [130, 80, 50, 20]
        assert seen.features(181)["low_pressure_readings"] == 1
