"""A model that a user names as FILE.py:FUNCTION."""

import json
import shutil
import sys
import textwrap
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import skops.io
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import FunctionTransformer

import periop
from periop.benchmarks.training.check import moved_steps
from periop.benchmarks.training.fit import Method, encoded, fit
from periop.benchmarks.training.fitted import read_model
from periop.benchmarks.training.job import Job
from periop.benchmarks.training.own_check import watched
from periop.benchmarks.training.own_recipe import recipe_for
from periop.errors import PeriopError
from periop.models.scoring import auroc
from periop.pipelines.run import Run
from tests.benchmarks.training.made_up import TARGETS, examples, thirds
from tests.commands import periop as command

EXAMPLES = Path(__file__).parents[3] / "examples/own_models"
PATIENTS, ROLES = examples(), thirds()
TEST = PATIENTS.take(ROLES.test)
HEAD = """import os, numpy as np, polars as pl, periop
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
"""


@pytest.fixture
def write(tmp_path):
    def write(code):
        (tmp_path / "my.py").write_text(HEAD + textwrap.dedent(code))
        return f"{tmp_path}/my.py:make"

    return write


@pytest.fixture
def release(out, monkeypatch):
    monkeypatch.setattr(Job, "_test_is_too_small", lambda job: False)
    return periop.load("dpwm_vitaldb", root=out)


def checked(model, **options):
    """The fitted model, and what the check finds."""
    method = watched(Method(recipe_for(model), "quick", TARGETS, **options), [])
    fitted = fit(method, PATIENTS, ROLES)
    return fitted, "; ".join(moved_steps(method, PATIENTS, ROLES, fitted))


def subclass(body, before=""):
    return f"{before}\nclass Mine(LogisticRegression):\n{textwrap.indent(body, '    ')}\nmake = lambda: Mine()"


def test_an_estimator_gives_what_scikit_learn_gives_on_the_training_rows(write):
    fitted, faults = checked(write("def make(): return LogisticRegression(C=0.5)"))
    train, test = (encoded(fitted.encoder, PATIENTS.take(rows), TARGETS) for rows in (ROLES.train, ROLES.test))
    direct = LogisticRegression(C=0.5).fit(train.arrays["table"], train.targets[:, 0].astype(int))
    risks = fitted.predict(TEST.inputs)
    assert not faults and risks["threshold"].is_not_null().all()
    assert risks["uncalibrated"].to_numpy() == pytest.approx(direct.predict_proba(test.arrays["table"])[:, 1], abs=1e-4)


def test_the_search_has_the_budget_and_starts_from_the_defaults(write):
    model = write("""
        @periop.own_model(features=["age"], search={"c": (0.01, 10.0, "log")})
        def make(c=1.0): return LogisticRegression(C=c)
    """)
    fitted, faults = checked(model, trials=3, refits=True)
    assert [len(trial.settings) for trial in fitted.description.trials] == [0, 1, 1] and not faults
    (estimator,) = fitted.model.estimators
    assert (estimator.C, estimator.n_features_in_) == (fitted.description.settings["c"], 1)


SHAPES = {
    "counts": '@periop.own_model(reads="tokens")\ndef make(): return LogisticRegression()',
    "lazy": "from torch import nn\ndef make(learning_rate=0.05): return nn.Sequential(nn.LazyLinear(1))",
    "forest": "from sklearn.ensemble import RandomForestClassifier as F\ndef make(): return F(4, max_depth=2)",
    "xgboost": "from xgboost import XGBClassifier\ndef make(): return XGBClassifier(n_estimators=3, subsample=0.5)",
    "stack": "from sklearn import ensemble as e, model_selection as m, preprocessing as p\n"
    "tuned = m.GridSearchCV(make_pipeline(p.SplineTransformer(), LogisticRegression()), {}, cv=2, scoring='roc_auc')\n"
    "def make(): return e.StackingClassifier([('a', tuned)], cv=2)",
    "function": "def half(x): return x / 2\n"
    "def make(): return make_pipeline(FunctionTransformer(half), LogisticRegression())",
    "windows": "from sklearn.impute import SimpleImputer as I\nfrom sklearn.linear_model import RidgeClassifier as R\n"
    '@periop.own_model(reads="trajectories")\n'
    "def make(): return make_pipeline(I(keep_empty_features=True), R())",
}


@pytest.mark.parametrize("name", [*SHAPES, "estimators.py:hgb", "sequences.py:Bag", "sequences.py:Gru"])
def test_each_kind_passes_the_check_and_is_loaded_as_it_was_saved(name, write, tmp_path):
    model = write(SHAPES[name]) if name in SHAPES else f"{EXAMPLES}/{name}"
    fitted, faults = checked(model)
    fitted.save(tmp_path / "saved")
    risks = fitted.predict(TEST.inputs)
    assert not faults and risks.equals(read_model(tmp_path / "saved", own=recipe_for(model).own).predict(TEST.inputs))
    assert str(fitted.own.code.file.parent) not in (tmp_path / "saved/model.json").read_text()
    if name in ("lazy", "windows", "sequences.py:Gru"):  # these can see age, or the order of the heart rates
        assert auroc(TEST.targets(TARGETS)[:, 0], risks["prediction"].to_numpy()) > 0.58


LEAKS = {
    "rank": (
        "def predict_proba(self, x):\n"
        "    p = super().predict_proba(x).argsort(0).argsort(0)\n"
        "    return (p + 1) / (len(x) + 1)",
        "depends on the others",
    ),
    "counter": (
        "def fit(self, x, y):\n    os.environ['FITS'] += 'x'\n    return super().fit(x * len(os.environ['FITS']), y)",
        "keeps state",
    ),
    "cache": (
        "def fit(self, x, y):\n"
        "    if not os.path.exists(file := __file__ + '.npy'):\n"
        "        np.save(file, super().fit(x, y).coef_)\n"
        "    super().fit(x, y).coef_ = np.load(file)",
        "not listed in",
    ),
    "labels": (
        "def fit(self, x, y):\n    pl.read_csv(os.path.dirname(__file__) + '/labels.csv')\n    super().fit(x, y)",
        "data about patients",
    ),
    "unsaved": (
        "def fit(self, x, y):\n    Mine.scale = 3\n    super().fit(x, y)\n"
        "def decision_function(self, x):\n    return super().decision_function(x) * getattr(Mine, 'scale', 1)",
        "once it is saved",
    ),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_planted_leak_is_found(name, write, tmp_path, monkeypatch):
    monkeypatch.setenv("FITS", "")
    (tmp_path / "labels.csv").write_text("sample_id,label\n1,0\n")
    body, fault = LEAKS[name]
    assert fault in checked(write(subclass(body)))[1]


def test_a_network_that_normalises_by_its_batch_is_found(write):
    model = write("""
        from torch import nn
        class make(nn.Linear):
            def __init__(self, n_inputs): super().__init__(n_inputs, 1)
            def forward(self, x): return super().forward(x - x.mean(0))
    """)
    assert "depends on the others" in checked(model)[1]


def test_a_variable_of_the_file_or_its_neighbour_does_not_outlive_a_fit(write, tmp_path):
    (tmp_path / "hoard.py").write_text("SEEN = []")
    body = "def fit(self, x, y):\n    hoard.SEEN.append(x)\n    self.fits_ = len(hoard.SEEN)\n    super().fit(x, y)"
    fitted, faults = checked(write(subclass(body, "import hoard")), refits=True)
    assert (fitted.model.estimators[0].fits_, faults) == (1, "") and "hoard" not in sys.modules


def test_editing_the_file_a_neighbour_or_a_listed_file_refits(write, release, tmp_path, caplog):
    code = """
        @periop.own_model(features=["age", "asa"], files=["c.txt"])
        def make():
            from parts.sizes import C
            return LogisticRegression(C=C * float(open(os.path.dirname(__file__) + "/c.txt").read()) * 1)
    """
    (tmp_path / "parts").mkdir()
    (neighbour := tmp_path / "parts/sizes.py").write_text("C = 1")
    (listed := tmp_path / "c.txt").write_text("1")
    model = write(code)

    def trained():
        caplog.clear()
        fitted = periop.train(release, model, out=tmp_path / "out")
        return fitted.model.estimators[0].C, caplog.text.count("Redoing dpwm_vitaldb/make")

    assert trained() == trained() == (1, 0)
    neighbour.write_text("C = 2")
    with pytest.raises(PeriopError, match=r"parts/sizes.py changed since my.py:make was trained"):
        periop.load_model(release, model, tmp_path / "out")
    assert trained() == (2, 1)
    listed.write_text("3")
    assert trained() == (6, 1)
    write(code.replace("* 1)", "* 5)"))
    assert trained() == (30, 1) and "as my.py changed" in caplog.text

    (tmp_path / "my.py").unlink()
    alone = periop.load_model(release, "make", tmp_path / "out")
    assert alone.model.estimators[0].C == 30
    with pytest.raises(PeriopError, match=r"my.py:make of .* has no attribution method"):
        periop.explain(alone, release, 1, "aki")
    with pytest.raises(PeriopError, match="a model that periop trained"):
        risks = alone.predict(release.test.inputs()).filter(label="aki").select("sample_id", "prediction")
        periop.score(release, risks, "make", "aki", tmp_path / "out")


@pytest.mark.parametrize("name", ["lazy", "function"])
def test_loading_runs_no_file_that_was_not_named(name, write, tmp_path):
    checked(write(SHAPES[name] + "\nopen(__file__ + '.ran', 'w').close()"))[0].save(tmp_path / "saved")
    (tmp_path / "my.py.ran").unlink()
    with pytest.raises(PeriopError, match=r"Load it as FILE.py:FUNCTION"):
        read_model(tmp_path / "saved")
    assert not (tmp_path / "my.py.ran").exists()


@pytest.mark.parametrize("named", [False, True])
def test_a_stored_estimator_cannot_bring_in_a_function_of_its_choosing(named, write, tmp_path):
    model = write("def make(): return LogisticRegression()")
    checked(model)[0].save(tmp_path)
    stored = skops.io.dumps([FunctionTransformer(json.dumps)])
    save_file({"estimators": np.frombuffer(stored, np.uint8)}, tmp_path / "weights.safetensors")
    with pytest.raises(PeriopError, match=r"holds json.dumps, which periop will not load"):
        read_model(tmp_path, own=recipe_for(model).own if named else None)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import nowhere", r"my.py, line 5, with ModuleNotFoundError: No module named 'nowhere'"),
        ("def make(:", "my.py, line 5, is not valid Python"),
        ("def other(): pass", "has no function make. It has: other"),
        ("def make(): return LogisticRegression", "must return a PyTorch module, or"),
        ("@periop.own_model(search={'c': (1, 2)})\ndef make(c=None): return LogisticRegression()", "must be a number"),
        ("def make(depth): pass", "needs a default for depth"),
        ("periop.own_model(reads='text')", "reads is 'text'. Input should be 'table'"),
        ("periop.own_model(search={'c': (0, 1, 'log')})", "The search for c is"),
        ("@periop.own_model(search={'c': (0, 1)})\ndef make(): return LogisticRegression()", "Make that an argument"),
        ("@periop.own_model(files=['w.pt'])\ndef make(): return LogisticRegression()", "no such file or folder"),
        ("def make(): return make_pipeline(FunctionTransformer(lambda x: x), LogisticRegression())", "`def` in place"),
        (subclass("def predict_proba(self, x): return x[:, 0]"), r"gave the shape \(100,\), and must give \(100, 2\)"),
        (subclass("def predict_proba(self, x): return x[:, :2]"), "only probabilities from 0 to 1"),
        ("from torch import nn\ndef make(): return nn.LazyLinear(3)", r"gave the shape \(2, 3\) .* shape \(2, 1\)"),
        ("from torch import nn\ndef make(): return nn.Sequential(nn.LazyLinear(1), nn.Sigmoid())", "must give logits"),
        ("from periop.benchmarks.training.own_recipe import *\nrecipe_for(__file__ + ':make')", "if __name__"),
    ],
)
def test_a_mistake_in_the_file_is_explained(write, code, message):
    with pytest.raises(PeriopError, match=message):
        checked(write(code))


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ("my.py:XGBoost", "periop keeps for itself"),
        ("my.py:scores", "periop keeps for itself"),
        ("a.py:net,b.py:Net", "would both be scored as Net"),
        ("my.py", "FILE.py:FUNCTION"),
        ("absent.py:net", "There is no file"),
    ],
)
def test_a_bad_name_is_refused_before_anything_is_built(models, message, tmp_path):
    ended = command("benchmark", "--models", models, "--out", tmp_path / "out")
    assert ended.code == 1 and message in ended.text and not (tmp_path / "out").exists()


def test_an_unknown_feature_is_refused(write, release, tmp_path):
    model = write("@periop.own_model(features=['age', 'agee'])\ndef make(): return LogisticRegression()")
    with pytest.raises(PeriopError, match="features agee, which dpwm_vitaldb lacks"):
        periop.train(release, model, out=tmp_path)


def test_the_ui_has_an_asset_for_it_and_finds_its_file_from_elsewhere(tmp_path):
    from periop.pipelines.definitions import definitions

    run = Run(models=["xgboost", "My.py:Net"]).relative_to(tmp_path)
    assert run.models == ["xgboost", f"{tmp_path}/My.py:Net"]
    keys = {key.to_user_string() for asset in definitions(run).assets for key in asset.keys}
    assert {"dpwm_mimic/Net", "dpwm_eicu/Net", "dpwm_mimic/xgboost"} <= keys


def test_a_model_that_reads_the_test_labels_is_blocked_and_leaves_the_scores(write, release, hospital, out, tmp_path):
    shutil.copytree(out, tmp_path / "out")
    sound = "@periop.own_model(features=['age'])\ndef make(): return LogisticRegression()"
    periop.train(release, model := write(sound), out=tmp_path / "out")
    assert set(periop.evaluate(release, tmp_path / "out")["model"]) == {"make"}
    write(f"LABELS = pl.read_parquet({str(release.path / 'test/samples.parquet')!r})\n{sound}")
    ended = command(
        "benchmark", "dpwm_vitaldb", "--vitaldb", hospital / "vitaldb", "--models", model, "--out", tmp_path / "out"
    )
    assert ended.code == 1 and "make on dpwm_vitaldb is blocked" in ended.text
    assert "reads data about patients from disk" in ended.text
    (scores,) = tmp_path.glob("out/scores/*/*/scores.parquet")
    assert pl.read_parquet(scores).is_empty() and not list(scores.parent.glob("predictions/*.parquet"))
