"""What a released periop stored must open in every later one. Never regenerate these files: add a folder per format.

tests/stored/format_1 is synthetic: `periop benchmark dpwm_vitaldb` on a hospital of 250 patients, with four models.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import periop
from periop.benchmarks.evaluation.evaluate import evaluate
from periop.releases.layout import scores_folder


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "stored/format_1", tmp_path / "out")


def test_the_release_opens_and_verifies(stored):
    release = periop.load("dpwm_vitaldb", root=stored)
    assert len(release.all) == release.all.features.height == release.manifest.summary.attrition[-1].samples
    assert [check.summary for check in periop.verify(release.path) if check.failed] == []


def test_a_format_1_check_that_never_ran_is_not_read_as_passed(stored):
    assert periop.load("dpwm_vitaldb", root=stored).manifest.check_tally == "10 passed, 2 not applicable"


@pytest.mark.parametrize("model", ["xgboost", "nsqip_lr", "dnn", "dpwm"])
def test_a_model_predicts_what_it_did(stored, model):
    release = periop.load("dpwm_vitaldb", root=stored)
    before = pl.read_parquet(scores_folder(stored, release) / f"predictions/{model}.parquet").filter(design="holdout")
    now = periop.load_model(release, model, stored).predict(release.test.inputs())
    columns = ["label", "sample_id", "prediction"]
    assert_frame_equal(now[columns].sort(columns), before[columns].sort(columns), check_dtypes=False, abs_tol=1e-4)


def test_the_predictions_give_the_stored_scores(stored):
    release = periop.load("dpwm_vitaldb", root=stored)
    columns = ["model", "label", "metric", "value"]
    before = pl.read_parquet(scores_folder(stored, release) / "scores.parquet").filter(metric="auroc")[columns]
    assert before["value"].count()
    assert_frame_equal(evaluate(release, stored).filter(metric="auroc")[columns], before, check_row_order=False)
