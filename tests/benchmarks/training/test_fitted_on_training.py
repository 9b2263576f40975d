"""Each planted leak is a mistake put into the real training code."""

from dataclasses import replace

import numpy as np
import pytest

import periop
from periop.benchmarks.training import fit as fitting
from periop.benchmarks.training.check import moved_steps
from periop.benchmarks.training.fit import Method
from periop.benchmarks.training.job import Job
from periop.benchmarks.training.run import finish, train
from periop.benchmarks.training.zoo import recipe_of
from periop.features.inputs import Inputs
from periop.features.token_encoder import Tokeniser
from periop.releases.blocking import CheckFailed
from tests.benchmarks.training.made_up import TARGETS, examples, thirds


def faults(model, trials=1, refits=False):
    method, data = Method(recipe_of(model), "quick", TARGETS, trials, refits=refits), examples()
    return "; ".join(moved_steps(method, data, thirds(), fitting.fit(method, data, thirds())))


def plant(monkeypatch, step, mistake):
    """Make one step of fitting, wherever it is called from, get the roles that `mistake` returns."""
    real = getattr(fitting, step)
    for module in ("fit", "check"):
        monkeypatch.setattr(
            f"periop.benchmarks.training.{module}.{step}",
            lambda method, data, roles, *rest: real(method, data, mistake(roles), *rest),
        )


def trained_with(role):
    return lambda roles: replace(roles, train=np.union1d(roles.train, getattr(roles, role)))


@pytest.mark.parametrize("model", ["xgboost", "dnn", "pop_lr"])
def test_tuning_and_refitting_raise_no_alarm(model):
    assert not faults(model, trials=2, refits=True)


@pytest.mark.parametrize("role", ["validation", "test"])
@pytest.mark.parametrize("model", ["nsqip_lr", "pop_lr", "count_xgboost"])
def test_scalers_filters_or_bins_fitted_on_held_out_rows_are_caught(monkeypatch, model, role):
    plant(monkeypatch, "fit_encoder", trained_with(role))
    assert "bins, vocabularies, scalers or filters" in faults(model)


def test_events_that_are_not_narrowed_to_the_training_samples_are_caught(monkeypatch):
    real = Inputs.take
    monkeypatch.setattr(Inputs, "take", lambda self, rows: replace(real(self, rows), events=self.events))
    assert "bins, vocabularies" in faults("count_xgboost")


def test_a_vocabulary_taken_from_the_releases_list_of_codes_is_caught(monkeypatch):
    def fit(self, inputs):
        return self.model_copy(update={"edges": {code: [] for code in inputs.codes["code"].sort()}})

    monkeypatch.setattr(Tokeniser, "fit", fit)
    assert "bins, vocabularies" in faults("count_xgboost")


def test_tuning_and_calibration_on_the_test_rows_are_caught(monkeypatch):
    plant(monkeypatch, "tuned", lambda roles: replace(roles, validation=roles.test))
    found = faults("nsqip_lr", trials=2)
    assert "tuning read test rows" in found
    assert "calibration or thresholds read test rows" in found


def test_calibration_on_the_training_rows_is_caught(monkeypatch):
    plant(monkeypatch, "tuned", lambda roles: replace(roles, validation=roles.train))
    assert faults("nsqip_lr") == "calibration or thresholds are not those of the validation rows"


def test_selection_on_every_row_is_caught(monkeypatch):
    plant(monkeypatch, "tuned", trained_with("test"))
    assert "weights or selected features read test rows" in faults("pop_lr")


def test_a_refit_that_takes_in_the_test_rows_is_caught(monkeypatch):
    plant(monkeypatch, "completed", trained_with("test"))
    assert faults("xgboost", refits=True) == "weights or selected features read test rows"


def test_a_leak_in_one_fold_withdraws_the_predictions(out, tmp_path, monkeypatch):
    release = periop.load("dpwm_vitaldb", root=out)
    train(release, "asa", out=tmp_path, design="cross_validation")
    leaking = np.flatnonzero(release.folds.filter(fold=3).sort("sample_id")["role"] == "test")
    plant(monkeypatch, "tuned", lambda r: trained_with("test")(r) if np.array_equal(r.test, leaking) else r)
    again = recipe_of("asa").with_settings(logit_of=[])
    with pytest.raises(CheckFailed, match="thresholds read test rows: 1"):
        finish(Job(release, "asa", "quick", "cpu", tmp_path, design="cross_validation", variant=again))
    assert not list(tmp_path.glob("scores/*/*/predictions/*.parquet"))
