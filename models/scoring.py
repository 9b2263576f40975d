"""The validation scores that stop training and steer tuning. Reported scores are computed elsewhere."""

from collections.abc import Sequence

import numpy as np

from periop.models.interface import Floats


def sigmoid(margins: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(margins, -80)))


def auroc(outcomes: Floats, margins: Floats) -> float:
    """NaN unless both outcomes occur. A tie counts a half."""
    cases, controls = margins[outcomes == 1], np.sort(margins[outcomes == 0])
    if not len(cases) or not len(controls):
        return float("nan")
    below = np.searchsorted(controls, cases, "left").sum() + np.searchsorted(controls, cases, "right").sum()
    return float(below / (2 * len(cases) * len(controls)))


def mean_auroc(targets: Floats, margins: Floats, is_days: Sequence[bool]) -> float:
    """Over the yes-or-no targets, each weighted by its rarer outcome's count so that two deaths do not decide."""
    weights = np.minimum((targets == 1).sum(axis=0), (targets == 0).sum(axis=0)) * ~np.array(is_days)
    if not weights.any():
        return float("nan")
    scored = np.flatnonzero(weights)
    return float(np.average([auroc(targets[:, k], margins[:, k]) for k in scored], weights=weights[scored]))


def mean_loss(targets: Floats, margins: Floats, is_days: Sequence[bool]) -> float:
    """Log loss, or half the squared error for a duration, over the known targets. NaN if there are none."""
    known = ~np.isnan(targets)
    losses = np.where(is_days, (margins - targets) ** 2 / 2, np.logaddexp(0, margins) - targets * margins)
    return float(losses[known].mean()) if known.any() else float("nan")


def validation_score(targets: Floats, margins: Floats, is_days: Sequence[bool], criterion: str) -> float:
    """Higher is better. `auroc` gives way to `loss` where no target has both outcomes."""
    if criterion == "auroc" and not np.isnan(score := mean_auroc(targets, margins, is_days)):
        return score
    return -mean_loss(targets, margins, is_days)
