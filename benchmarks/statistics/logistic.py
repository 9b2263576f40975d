"""Unpenalised logistic regression on a term or two, for calibration and recalibration."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from periop.benchmarks.statistics.bootstrap import Flags, Floats

SMALLEST_RISK = 1e-7  # a risk of exactly 0 or 1 has no logit
MOST_STEPS = 50


class LogisticFit(NamedTuple):
    """All NaN when no maximum exists: a term is constant, or it separates the outcomes."""

    coefficients: Floats  # terms
    influence: Floats  # terms x rows: how far one more copy of a row moves each coefficient


def logit(risk: Floats) -> Floats:
    risk = np.clip(risk, SMALLEST_RISK, 1 - SMALLEST_RISK)
    return np.log(risk) - np.log1p(-risk)


def fit_logistic(terms: Floats, outcome: Flags, offset: Floats | float = 0.0) -> LogisticFit:
    """Newton's method on `terms` (terms x rows), halving a step that would lower the likelihood."""

    def loss(coefficients: Floats) -> float:
        score = coefficients @ terms + offset
        return float(np.logaddexp(0, np.where(outcome, -score, score)).sum())

    coefficients = np.zeros(len(terms))
    for _ in range(MOST_STEPS):
        risk = expit(coefficients @ terms + offset)
        information = (terms * (risk * (1 - risk))) @ terms.T
        curvatures = np.linalg.eigvalsh(information)
        if curvatures.min() <= 1e-12 * curvatures.max():
            break
        influence = np.linalg.inv(information) @ (terms * (outcome - risk))
        step = influence.sum(axis=1)
        if np.abs(step).max() < 1e-7:
            return LogisticFit(coefficients + step, influence - influence.mean(axis=1, keepdims=True))
        while np.abs(step @ terms).max() > 1 and loss(coefficients + step) > loss(coefficients):
            step /= 2
        coefficients += step
    return LogisticFit(np.full(len(terms), np.nan), np.full(terms.shape, np.nan))


def recalibrated(risk: Floats, fit_risk: Floats, fit_outcome: Flags) -> Floats:
    """`risk` under the line that fits other patients' risks to their outcomes.

    Where no rising line fits, only the intercept moves: recalibration must not turn a ranking upside down.
    """
    ones, score = np.ones(len(fit_risk)), logit(fit_risk)
    intercept, slope = fit_logistic(np.array([ones, score]), fit_outcome).coefficients
    if not slope > 0:
        (intercept,), slope = fit_logistic(np.array([ones]), fit_outcome, offset=score).coefficients, 1
    return expit(intercept + slope * logit(risk))
