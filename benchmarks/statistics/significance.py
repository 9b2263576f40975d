"""The corrected resampled t-test, Holm's correction and the odds ratio."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from periop.benchmarks.statistics.bootstrap import Floats
from periop.benchmarks.statistics.delong import Z_95


class CorrectedTest(NamedTuple):
    mean: float
    low: float
    high: float
    t: float
    p: float  # one-sided: small when the mean is above 0


def nadeau_bengio(differences: Floats, test_to_train: float) -> CorrectedTest:
    """Test paired differences, one per fold, allowing for the training rows that the folds share."""
    folds, mean = len(differences), float(differences.mean())
    error = float(np.sqrt((1 / folds + test_to_train) * differences.var(ddof=1)))
    if error < 1e-12:  # every fold agrees, which leaves nothing to estimate the variance from
        return CorrectedTest(mean, np.nan, np.nan, np.nan, np.nan)
    half_width = float(stdtrit(folds - 1, 0.975)) * error
    return CorrectedTest(
        mean, mean - half_width, mean + half_width, mean / error, float(stdtr(folds - 1, -mean / error))
    )


def holm(p_values: Floats) -> Floats:
    """Adjusted p-values. A test that has none (NaN) still counts towards the size of the family."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def odds_ratio(events: float, rows: float, reference_events: float, reference_rows: float) -> tuple[float, ...]:
    """Value, low and high by Woolf's method; NaN when a cell is empty."""
    cells = np.array([events, rows - events, reference_events, reference_rows - reference_events])
    if not cells.all():
        return (np.nan,) * 3
    value, half_width = cells[0] * cells[3] / (cells[1] * cells[2]), np.exp(Z_95 * np.sqrt((1 / cells).sum()))
    return value, value / half_width, value * half_width
