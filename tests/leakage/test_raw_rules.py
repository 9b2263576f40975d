from datetime import datetime

import polars as pl
import pytest

from periop.cohorts.spec import load_specs
from periop.leakage.raw_rules import DECLARED_COLUMNS, anchor_faults, attach_records, declared_exceptions
from periop.warehouse import connect
from tests.leakage.dumps import staged_rows
from tests.tables import table

SPECS = load_specs()
ICU = {
    "icustays": """
        hadm_id | stay_id | intime           | outtime
        1       | 30      | 2100-01-01 01:00 | 2100-01-01 05:00
        1       | 20      | 2100-01-01 05:00 | 2100-01-01 08:00  # back to back
        1       | 10      | 2100-01-01 11:59 | 2100-01-01 13:00  # a trip to a procedure
        1       | 40      | 2100-01-01 17:00 | 2100-01-01 20:00  # four hours on: a readmission
    """
}
STEP_DOWN = {
    "icustays": "hadm_id | stay_id | intime | outtime \n 1 | 10 | 2100-01-01 01:00 | 2100-01-01 20:00",
    "transfers": """
        hadm_id | careunit            | intime
        1       | Trauma SICU (TSICU) | 2100-01-01 01:00
        1       | Neuro Stepdown      | 2100-01-01 05:00
    """,
}
OPERATIONS = {
    "procedures_icd": """
        hadm_id | chartdate  | icd_code | icd_version
        1       | 2100-01-01 | 3893     | 9            # a venous catheter is no operation
        1       | 2100-01-02 | 5123     | 9
    """
}
CASE = {"clinical_data": "caseid | anestart | opend | aneend \n 1 | -600 | 3600 | 4000"}
LATE_ANAESTHESIA = {"clinical_data": "caseid | anestart \n 1 | 300"}


def run(check, folder, spec, samples, tables):
    undeclared = {name: pl.lit(None, pl.String) for names in DECLARED_COLUMNS.values() for name in names}
    with connect() as db:
        db.register("samples", samples.with_columns(**undeclared).with_columns(samples))
        attach_records(db, staged_rows(folder, spec.source, **tables))
        return check(db, spec)


@pytest.mark.parametrize(
    ("cohort", "protocol", "tables", "right", "wrong"),
    [
        ("vr_pred", "strict", ICU, "2100-01-01 13:00", "2100-01-01 08:00"),
        ("vr_pred", "paper", ICU, "2100-01-01 08:00", "2100-01-01 13:00"),
        ("vr_pred", "strict", STEP_DOWN, "2100-01-01 05:00", "2100-01-01 20:00"),
        ("dpwm_mimic", "strict", OPERATIONS, "2100-01-02 00:00", "2100-01-02 07:15"),
        ("dpwm_mimic", "strict", OPERATIONS, "2100-01-02 00:00", "2100-01-01 00:00"),
        ("dpwm_eicu", "strict", {"patient": "patientunitstayid \n 1"}, "2099-12-31 18:00", "2100-01-01 00:00"),
        ("dpwm_vitaldb", "strict", CASE, "2099-12-31 23:50", "2100-01-01 00:00"),
        ("dpwm_vitaldb", "strict", LATE_ANAESTHESIA, "2100-01-01 00:00", "2100-01-01 00:05"),
        ("dpwm_vitaldb_intraop", "strict", CASE, "2100-01-01 01:00", "2100-01-01 01:06:40"),
    ],
)
def test_each_anchor_has_one_right_time(tmp_path, cohort, protocol, tables, right, wrong):
    times = [datetime.fromisoformat(time) for time in (right, wrong)]
    samples = table("sample_id | encounter_id \n 1 | 1 \n 2 | 1").hstack(
        pl.DataFrame({"prediction_time": times, "declared_procedure_group": "cholecystectomy"})
    )

    faults = run(anchor_faults, tmp_path, SPECS[cohort].under(protocol), samples, tables)

    side = "later" if wrong > right else "earlier"
    assert {fault: n for fault, n in faults.items() if n} == {f"samples predicted {side} than their anchor": 1}


def test_only_listed_exceptions_pass_and_each_says_no_more_than_its_raw_column(tmp_path):
    cases = """
        caseid | sex | emop | department
        1      | F   | 1    | Urology
        2      | F   | 1    | Urology
        3      | M   | 0    | Urology
    """
    samples = table("""
        sample_id | encounter_id | declared_sex | declared_emergency | declared_department | declared_code_count
        1         | 1            | woman        | 1                  | Urology             | 4
        2         | 2            | woman        |                    |                     |
        3         | 3            | man          | 0                  |                     |
    """)
    samples = samples.with_columns(prediction_time=datetime(2100, 1, 1))
    spec = SPECS["dpwm_vitaldb"].model_copy(update={"declared": ("demographics", "urgency")})

    result = run(declared_exceptions, tmp_path, spec, samples, {"clinical_data": cases})

    assert result.details == {
        "samples with declared_department, which the spec does not declare": 1,
        "samples with declared_code_count, which the spec does not declare": 1,
        "samples whose declared_department depends on more than its raw column": 3,
        "samples whose declared_emergency depends on more than its raw column": 2,
    }
