"""A cohort of plain tables with a feature of the user's own, from its build to new patients."""

import numpy as np
import polars as pl
import pytest

import periop
from periop.errors import notices_to
from periop.pipelines.definitions import definitions
from periop.pipelines.run import Run
from tests.sources.own.extracts import write

SPEC = """
name: mine
source: tables
description: Every operation.
anchor: operation_start
labels: {long_stay: {outcome: long_stay, description: Over 7 days}}
features: [doubled.sql]
"""
FEATURE = "SELECT sample_id, 2 * max(value) + 1 AS doubled FROM visible_events WHERE code = 'lab/sodium' GROUP BY ALL"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("desk"), np.random.default_rng(0)
    ages = random.integers(20, 90, 120)
    stays = [{"age": str(age), "discharged_at": f"2020-01-{12 + (age + random.integers(30)) // 12}"} for age in ages]
    labs = [f"{n},sodium,{random.integers(125, 150)},mEq/L,2020-01-09 16:00" for n in range(1, 100)]
    write(folder / "data", *stays, measurements="\n".join(["patient_id,name,value,unit,time", *labs]))
    (folder / "mine.yaml").write_text(SPEC)
    (folder / "mine.sql").write_text("SELECT encounter_id, operated_at AS prediction_time FROM encounters")
    (folder / "doubled.sql").write_text(FEATURE)
    release = periop.build("mine", {"tables": folder / "data"}, folder / "out", cohorts=folder)
    periop.train(release, "xgboost", trials=1)
    periop.export_model(release, "xgboost", folder / "xgboost.periop")
    return folder


def test_plain_tables_and_the_code_named_again_give_the_releases_own_predictions(desk):
    release, model = periop.load("mine", desk / "out"), periop.load_model(desk / "xgboost.periop")
    stored = periop.load_model(release, "xgboost").predict(release.test.inputs())
    patients = model.read(desk / "data", features=[desk / "doubled.sql"])
    assert patients.inputs.features["doubled"].equals(release.all.features["doubled"])
    again = model.predict(patients).filter(pl.col("operation_id").cast(int).is_in(stored["sample_id"].implode()))
    assert again["prediction"].to_list() == stored["prediction"].to_list()


def test_an_own_feature_is_asked_for_and_can_be_given_as_values(desk):
    model, said = periop.load_model(desk / "xgboost.periop"), []
    card = model.card.model_copy(
        update={"inputs": [each.model_copy(update={"used": True}) for each in model.card.inputs]}
    )
    vars(model)["card"] = card
    with notices_to(said.append):
        assert model.predict(desk / "data")["missing"].list.contains("doubled").all()
    assert "No patient has doubled, from doubled.sql" in " ".join(said)
    (desk / "values.csv").write_text("operation_id,doubled\n2,271\n")
    assert model.read(desk / "data", features=[desk / "values.csv"]).inputs.features["doubled"][:2].to_list() == [
        None,
        271,
    ]
    (desk / "values.csv").write_text("operation_id,doubled\n02,271\n")
    with pytest.raises(periop.PeriopError, match="operation 02 is not in the plain tables"):
        model.read(desk / "data", features=[desk / "values.csv"])


def test_changed_feature_code_is_not_run(desk, tmp_path):
    (tmp_path / "doubled.sql").write_text(FEATURE.replace("2 *", "3 *"))
    with pytest.raises(periop.PeriopError, match=r"not code that mine was built with \(doubled.sql\)"):
        periop.load_model(desk / "xgboost.periop").read(desk / "data", features=[tmp_path / "doubled.sql"])


def test_the_ui_exports_and_predicts(desk):
    jobs = definitions(Run(sources={"tables": desk / "data"}, out=desk / "out", cohorts=desk))
    file = str(desk / "ui.periop")
    for job, op, config in (
        ("export_model", "write_model", {"cohort": "mine", "model": "xgboost", "file": file}),
        ("predict", "write_risks", {"file": file, "data": str(desk / "data"), "to": str(desk / "ui.csv")}),
    ):
        jobs.resolve_job_def(job).execute_in_process({"ops": {op: {"config": config}}})
    assert pl.read_csv(desk / "ui.csv")["operation_id"].to_list() == list(range(1, 121))
