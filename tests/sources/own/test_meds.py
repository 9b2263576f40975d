"""A MEDS dataset, as meds_etl and as MEDS-Extract write one."""

from datetime import datetime

import polars as pl
import pytest

from periop.errors import PeriopError
from tests.sources.own.extracts import made, staged, write_meds


def event(time, code, **more):
    return {"time": time and datetime.fromisoformat(time), "code": code, **more}


BORN = [event("1960-06-01", "MEDS_BIRTH"), event(None, "GENDER//F")]


def test_meds_etl_codes_need_no_mapping(tmp_path):
    stay = [
        event("1960-06-01", "MEDS_BIRTH"),
        event("1960-06-01", "MIMIC_IV_Gender/M"),
        event("2020-01-09 15:00", "MIMIC_IV_Admission/ELECTIVE", end=datetime(2020, 1, 15, 10)),
        event("2020-01-10", "ICD10PCS/0DTF0ZZ"),  # a colectomy
        event("2020-01-10", "ICD10PCS/0WJG0ZZ"),  # with a lesser code of the same day
        event("2020-01-10", "ICD10PCS/02HV33Z"),  # a central line, which is no operation
        event("2020-01-09 16:00", "LAB/1", numeric_value=1.1, unit="mg/dL"),
        event("2020-01-09 15:00", "ICD10CM/E11.9"),  # a billing code, stamped with the admission
    ]
    ill = [
        event("2020-01-11 06:00", "LAB/1", numeric_value=1.4, unit="mg/dL"),
        event("2020-01-11 09:00", "MIMIC_IV_Transfer/Surgical Intensive Care Unit (SICU)"),
        event("2020-01-15", "MEDS_DEATH"),
    ]
    back = [event("2020-02-01 15:00", "MIMIC_IV_Admission/URGENT", end=datetime(2020, 2, 3, 10))]
    folder = write_meds(tmp_path / "meds", stay + ill, stay + back, stay, parents={"LAB/1": "LOINC/2160-0"})

    found = made(folder, "dpwm_meds", features=True)

    assert (
        found.rows.select("age", "sex", "emergency", "procedure_group", "creatinine_last", "has_diabetes").rows()
        == [(59, "M", 0, "colorectal_resection", 1.1, 0)] * 3
    )
    assert found["label_mortality"] == found["label_icu_stay"] == [1, 0, 0]
    assert found["label_aki"] == [1, None, None]
    assert "These kinds of event are not read: ICD10PCS (3)" in found.notes
    assert made(folder, "pop_meds")["label_readmission_30d"] == [None, 1, 0]


def test_other_codes_are_given_their_roles(tmp_path):
    stay = [
        event("2020-01-09 15:00", "IN"),
        event("2020-01-09 16:00", "LAB//K1//umol/L", numeric_value=88.4),
        event("2020-01-09 16:00", "RX//1"),
        event("2020-01-10 08:00", "THEATRE//17"),
        event("2020-01-19 10:00", "HOSPITAL_DISCHARGE//HOME"),
    ]
    meanings = {"THEATRE//17": "Total knee arthroplasty", "RX//1": "Atorvastatin 20 mg"}
    folder = write_meds(tmp_path / "meds", BORN + stay, descriptions=meanings)
    with pytest.raises(PeriopError, match=r"no code of the dataset is known as an admission.* IN \(1\)"):
        staged(folder, "meds")
    mapping = "events: {admission: IN, operation: THEATRE//*, medication: RX*}\ntests: {LAB//K1//umol/L: creatinine}"
    (folder / "source.yaml").write_text(mapping)

    found = made(folder, "dpwm_meds", features=True)

    columns = ["sex", "procedure_group", "creatinine_last", "on_statin", "label_los_days"]
    assert found.rows.select(pl.col(columns)).rows() == [("F", "knee_replacement", 1, 1, 9)]
    assert "mortality" in found.absent
    (folder / "source.yaml").write_text(mapping.replace("RX*", "DRUG*"))
    with pytest.raises(PeriopError, match=r"line 1: events\.medication: no code of the dataset matches"):
        staged(folder, "meds")
