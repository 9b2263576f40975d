"""A cohort of plain tables with a feature and models of the user's own, from its build to new patients."""

import numpy as np
import polars as pl
import pytest

import periop
from periop.benchmarks.sharing.kept_rows import kept_extremes
from periop.benchmarks.training.fit import Method, fit
from periop.benchmarks.training.own_recipe import recipe_for
from periop.errors import notices_to
from periop.pipelines.definitions import definitions
from periop.pipelines.run import Run
from tests.benchmarks.training.made_up import TARGETS, examples, thirds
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

MODELS = """
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC


class Remembers(LogisticRegression):
    def fit(self, rows, answers):
        self.examples_ = rows[:3].tolist()
        return super().fit(rows, answers)


def scaled():
    return make_pipeline(MinMaxScaler(), LogisticRegression())


def neighbours():
    return make_pipeline(MinMaxScaler(), KNeighborsClassifier())


def vectors():
    return make_pipeline(MinMaxScaler(), SVC())


def remembers():
    return Remembers()


def network(n_inputs):
    from torch import nn

    return nn.Linear(n_inputs, 1)
"""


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
    (folder / "my.py").write_text(MODELS)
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


def test_a_feature_whose_module_has_changed_gives_no_risk(desk, tmp_path):
    (tmp_path / "mine.yaml").write_text(SPEC.replace("doubled.sql", "'aged.py:old'"))
    (tmp_path / "mine.sql").write_text((desk / "mine.sql").read_text())
    (tmp_path / "limits.py").write_text("OLD = 60")
    query = "SELECT sample_id, declared_age > {OLD} AS is_old FROM samples"
    (tmp_path / "aged.py").write_text(f"from limits import OLD\n\ndef old(db):\n    return db.sql(f'{query}')")
    release = periop.build("mine", {"tables": desk / "data"}, tmp_path / "out", cohorts=tmp_path)
    periop.train(release, "nsqip_lr")
    periop.export_model(release, "nsqip_lr", tmp_path / "model")
    model, code = periop.load_model(tmp_path / "model"), [f"{tmp_path}/aged.py:old"]
    assert model.read(desk / "data", features=code).inputs.features["is_old"].equals(release.all.features["is_old"])
    (tmp_path / "limits.py").write_text("OLD = 80.0")
    with pytest.raises(periop.PeriopError, match=r"uses limits.py, which changed"):
        model.read(desk / "data", features=code)


def test_changed_feature_code_is_not_run(desk, tmp_path):
    (tmp_path / "doubled.sql").write_text(FEATURE.replace("2 *", "3 *"))
    with pytest.raises(periop.PeriopError, match=r"not code that mine was built with \(doubled.sql\)"):
        periop.load_model(desk / "xgboost.periop").read(desk / "data", features=[tmp_path / "doubled.sql"])


@pytest.mark.parametrize("name", ["scaled", "network"])
def test_an_own_model_travels_and_its_code_runs_only_if_named(desk, name):
    release, code, file = periop.load("mine", desk / "out"), f"{desk}/my.py:{name}", desk / f"{name}.periop"
    stored = periop.train(release, code, trials=1).predict(release.test.inputs())
    card = periop.export_model(release, code, file, allow_rare=True)
    assert ("the extremes in MinMaxScaler.data_max_" in card.rare) == (name == "scaled")
    if name == "network":
        with pytest.raises(periop.PeriopError, match=r"Name your copy of my.py:network with --code"):
            periop.load_model(file)
    model = periop.load_model(file, code=code if name == "network" else None)
    assert model.predict(release.test.features)["prediction"].to_list() == stored["prediction"].to_list()
    logit = model.explain(release.test.features.head(1))["contribution"].sum()
    assert 1 / (1 + np.exp(-logit)) == pytest.approx(stored["prediction"][0], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "place"), [("neighbours", "_fit_X"), ("vectors", "support_vectors_"), ("remembers", "Remembers.examples_")]
)
def test_an_own_model_that_keeps_rows_is_refused(desk, name, place):
    data, roles = examples(), thirds()
    fitted = fit(Method(recipe_for(f"{desk}/my.py:{name}"), "quick", TARGETS), data, roles)
    with pytest.raises(periop.PeriopError, match=f"keeps its training patients' rows, in .*{place}"):
        kept_extremes(fitted, data.take(roles.train), name)


def test_the_ui_exports_and_predicts(desk):
    jobs = definitions(Run(sources={"tables": desk / "data"}, out=desk / "out", cohorts=desk))
    file = str(desk / "ui.periop")
    for job, op, config in (
        ("export_model", "write_model", {"cohort": "mine", "model": "xgboost", "file": file}),
        ("predict", "write_risks", {"file": file, "data": str(desk / "data"), "to": str(desk / "ui.csv")}),
    ):
        jobs.resolve_job_def(job).execute_in_process({"ops": {op: {"config": config}}})
    assert pl.read_csv(desk / "ui.csv")["operation_id"].to_list() == list(range(1, 121))
