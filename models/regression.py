"""Ridge-penalised logistic and linear regression. The first column is the intercept, which is not penalised."""

import numpy as np

from periop.models.interface import Floats
from periop.models.scoring import sigmoid

MAX_STEPS = 500  # a fit takes about ten, unless a column nearly separates the outcomes
TOLERANCE = 1e-3  # Newton's method squares the error, so the step after this one would be about 1e-6


def with_intercept(table: Floats) -> Floats:
    design = np.ones((len(table), table.shape[1] + 1), order="F")
    design[:, 1:] = table
    return design


def balanced_weights(outcomes: Floats) -> Floats:
    """Weights that give the two outcomes half of the total each."""
    share = outcomes.mean(dtype=np.float64)
    return np.where(outcomes == 1, 0.5 / share, 0.5 / (1 - share))


def linear(design: Floats, values: Floats, penalty: float) -> Floats:
    return np.linalg.solve(design.T @ design + np.diag(_ridge(design, penalty)), design.T @ values)


def logistic(
    design: Floats,
    outcomes: Floats,
    penalty: float,
    weights: Floats | float = 1.0,
    start: Floats | None = None,
    offset: Floats | float = 0.0,
) -> Floats:
    """Minimise the weighted log loss plus a ridge penalty, which is 1 / C in scikit-learn's terms."""
    ridge = _ridge(design, penalty)
    coefficients = np.zeros(design.shape[1]) if start is None else start
    for _ in range(MAX_STEPS):
        risks = sigmoid(design @ coefficients + offset)
        scaled = design * np.sqrt(weights * risks * (1 - risks))[:, None]
        gradient = design.T @ (weights * (risks - outcomes)) + ridge * coefficients
        step = np.linalg.solve(scaled.T @ scaled + np.diag(ridge), gradient)
        # The curvature changes by at most a factor e per unit of margin, and this damping makes every step a descent.
        change = np.abs(design @ step).max()
        coefficients = coefficients - step * (np.log1p(change) / change if change > 1 else 1)
        if change < TOLERANCE:
            break
    return coefficients


def _ridge(design: Floats, penalty: float) -> Floats:
    return np.array([min(penalty, 1e-10), *[penalty] * (design.shape[1] - 1)])
