import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from periop.benchmarks.statistics import bootstrap, metrics
from periop.benchmarks.statistics.bootstrap import Resamples, intervals
from periop.benchmarks.statistics.logistic import recalibrated
from tests.benchmarks.statistics.point import estimate


def cohort(rows=300, decimals=12, seed=0):
    generator = np.random.default_rng(seed)
    score = generator.normal(-1.5, 1.3, rows)
    return generator.random(rows) < expit(0.7 * score - 0.2), expit(score).round(decimals)


def sklearn_line(outcome, risk, weights=None):
    return LogisticRegression(C=np.inf, tol=1e-10).fit(logit(risk)[:, None], outcome, sample_weight=weights)


@pytest.mark.parametrize("decimals", [12, 1, 0], ids=["distinct", "ties", "two values"])
def test_every_resample_equals_scikit_learn_on_the_rows_it_drew(decimals):
    outcome, risk = cohort(decimals=decimals)
    resamples = Resamples(np.arange(300) // 2, count=8)
    statistic = bootstrap.together(
        metrics.ranking(outcome, risk),
        metrics.classification(outcome, risk >= 0.3),
        metrics.probability_error(outcome, risk),
    )
    (draws,) = resamples.draw([statistic])
    for column, weights in enumerate(np.hstack(list(resamples.weights())).T):
        y, p = np.repeat(outcome, weights.astype(int)), np.repeat(risk, weights.astype(int))
        expected = {
            "auroc": sk.roc_auc_score(y, p),
            "auprc": sk.average_precision_score(y, p),
            "f1": sk.f1_score(y, p >= 0.3),
            "sensitivity": sk.recall_score(y, p >= 0.3),
            "specificity": sk.recall_score(~y, p < 0.3),
            "brier": sk.brier_score_loss(y, p),
        }
        assert {name: draws[name][column] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_ece_weights_scikit_learns_ten_bins_by_their_size():
    outcome, risk = cohort()
    observed, predicted = calibration_curve(outcome, risk, n_bins=10)
    sizes = np.histogram(risk, np.linspace(0, 1, 11))[0]
    expected = np.average(abs(observed - predicted), weights=sizes[sizes > 0])
    assert estimate(metrics.probability_error(outcome, risk), 300)["ece"] == pytest.approx(expected)


def test_calibration_slope_and_intercept_equal_independent_fits():
    outcome, risk = cohort()
    assert estimate(metrics.calibration_line(outcome, risk), 300) == pytest.approx(
        {
            "calibration_slope": sklearn_line(outcome, risk).coef_.item(),
            "calibration_intercept": brentq(lambda shift: expit(logit(risk) + shift).sum() - outcome.sum(), -5, 5),
        },
        abs=1e-5,
    )


def test_one_newton_step_gives_nearly_the_interval_of_refitting_every_resample():
    outcome, risk = cohort(1000)
    resamples = Resamples(np.arange(1000), count=100)
    (draws,) = resamples.draw([metrics.calibration_line(outcome, risk)])
    refits = [sklearn_line(outcome, risk, w).coef_.item() for w in np.hstack(list(resamples.weights())).T]
    stepped, refitted = intervals(np.array([draws["calibration_slope"], refits]))
    assert stepped == pytest.approx(refitted, abs=0.02)


@pytest.mark.parametrize(
    "risk",
    [[0.3] * 6, [0.5] * 6, [0.1, 0.2, 0.3, 0.7, 0.8, 0.9], [0.1, 0.2, 0.3, 0.3, 0.8, 0.9]],
    ids=["constant", "a logit of 0", "separating", "separating but for a tie"],
)
def test_a_slope_that_does_not_exist_is_not_a_number(risk):
    fitted = estimate(metrics.calibration_line(np.arange(6) > 2, np.array(risk)), 6)
    assert np.isnan(fitted["calibration_slope"]) and np.isfinite(fitted["calibration_intercept"])


def test_the_slope_is_found_for_risks_that_nearly_separate_or_hardly_vary():
    score = np.array([-15, -0.02, 0.01, -0.01, 0.02, 15])
    fitted = estimate(metrics.calibration_line(np.arange(6) > 2, expit(score)), 6)
    expected = brentq(lambda slope: score @ (expit(slope * score) - (np.arange(6) > 2)), 0, 1000)
    assert fitted["calibration_slope"] == pytest.approx(expected)
    outcome, risk = cohort()
    wide, narrow = (estimate(metrics.calibration_line(outcome, expit(logit(risk) * k - 3)), 300) for k in (1, 1e-4))
    assert narrow["calibration_slope"] == pytest.approx(1e4 * wide["calibration_slope"])


def test_the_intercept_is_found_for_risks_that_are_far_off():
    fitted = estimate(metrics.calibration_line(np.arange(10) < 5, np.full(10, 1e-6)), 10)
    assert fitted["calibration_intercept"] == pytest.approx(-logit(1e-6))


def test_recalibration_applies_the_line_of_other_patients():
    (outcome, risk), (_, new) = cohort(), cohort(seed=1)
    expected = sklearn_line(outcome, risk).predict_proba(logit(new)[:, None])[:, 1]
    assert recalibrated(new, risk, outcome) == pytest.approx(expected, abs=1e-5)


def test_error_in_days():
    errors = estimate(metrics.error_in_days(np.array([2.0, 5, 10]), np.array([3.0, 5, 6])), 3)
    assert errors == pytest.approx({"mae": 5 / 3, "rmse": (17 / 3) ** 0.5, "mean_error": -1})


def test_copies_of_a_patients_row_do_not_narrow_the_interval():
    outcome, risk = cohort()
    once, five_times = (
        Resamples(np.tile(np.arange(300), copies)).draw(
            [metrics.ranking(np.tile(outcome, copies), np.tile(risk, copies))]
        )[0]
        for copies in (1, 5)
    )
    assert five_times["auroc"] == pytest.approx(once["auroc"], abs=1e-5)


def test_resamples_do_not_depend_on_how_many_are_held_at_once(monkeypatch):
    whole = np.hstack(list(Resamples(np.arange(50), count=100).weights()))
    monkeypatch.setattr(bootstrap, "WEIGHTS_PER_BATCH", 1)
    assert (np.hstack(list(Resamples(np.arange(50), count=100).weights())) == whole).all()
    assert (whole.sum(axis=0) == 50).all()


def test_resamples_without_an_event_are_left_out_of_the_interval():
    outcome, risk = np.arange(12) == 7, np.arange(12) / 12
    auroc = Resamples(np.arange(12)).draw([metrics.ranking(outcome, risk)])[0]["auroc"]
    assert 250 < np.isnan(auroc).sum() < 450
    assert intervals(auroc[None])[0] == pytest.approx([7 / 11, *np.nanpercentile(auroc[1:], [2.5, 97.5])])
