"""What a released periop stored must open in every later one. Never regenerate these files: add a folder per format.

Each is synthetic: `periop benchmark dpwm_vitaldb` on a hospital of 250 patients, with a few models. Format 2 also has
a user's own model, from examples/own_models/estimators.py, and a model file.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import periop
from periop.benchmarks.evaluation.evaluate import evaluate
from periop.releases.layout import scores_folder

STORED = Path(__file__).parents[1] / "stored"
FORMATS = ["format_1", "format_2"]
MODELS = [(each, model) for each in FORMATS for model in ("xgboost", "nsqip_lr", "dnn", "dpwm")]


@pytest.fixture
def stored(tmp_path, sample):
    return shutil.copytree(STORED / sample, tmp_path / "out")


def assert_predicts_as_before(fitted, name, stored):
    release = periop.load("dpwm_vitaldb", root=stored)
    before = pl.read_parquet(scores_folder(stored, release) / f"predictions/{name}.parquet").filter(design="holdout")
    now = fitted.predict(release.test.inputs())
    columns = ["label", "sample_id", "prediction"]
    assert before.height
    assert_frame_equal(now[columns].sort(columns), before[columns].sort(columns), check_dtypes=False, abs_tol=1e-4)


@pytest.mark.parametrize("sample", FORMATS)
def test_the_release_opens_and_verifies(stored):
    release = periop.load("dpwm_vitaldb", root=stored)
    assert len(release.all) == release.all.features.height == release.manifest.summary.attrition[-1].samples
    assert [check.summary for check in periop.verify(release.path) if check.failed] == []


@pytest.mark.parametrize("sample", ["format_1"])
def test_a_format_1_check_that_never_ran_is_not_read_as_passed(stored):
    assert periop.load("dpwm_vitaldb", root=stored).manifest.check_tally == "10 passed, 2 not applicable"


@pytest.mark.parametrize(("sample", "model"), [*MODELS, ("format_2", "logistic")])
def test_a_model_predicts_what_it_did(stored, model):
    assert_predicts_as_before(periop.load_model(periop.load("dpwm_vitaldb", root=stored), model, stored), model, stored)


@pytest.mark.parametrize("sample", ["format_2"])
def test_a_model_file_predicts_what_it_did(stored):
    assert_predicts_as_before(periop.load_model(stored / "xgboost.periop"), "xgboost", stored)


@pytest.mark.parametrize("sample", FORMATS)
def test_the_predictions_give_the_stored_scores(stored):
    release = periop.load("dpwm_vitaldb", root=stored)
    columns = ["model", "label", "metric", "value"]
    before = pl.read_parquet(scores_folder(stored, release) / "scores.parquet").filter(metric="auroc")[columns]
    assert before["value"].count()
    assert_frame_equal(evaluate(release, stored).filter(metric="auroc")[columns], before, check_row_order=False)
