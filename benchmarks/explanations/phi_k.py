"""The phi-k coefficient (Baak et al. 2020) of a variable with a yes-or-no outcome.

It is the correlation of the bivariate normal that, binned alike, would give the same chi-squared above noise.
"""

from functools import cache

import numpy as np
from scipy.special import ndtr, owens_t

from periop.models.interface import Floats

BINS = 10
CORRELATIONS = np.sin(np.linspace(0, np.pi / 2, 1001))


def phi_k(values: Floats, outcomes: Floats) -> float:
    """`values` is cut into ten bins of equal width."""
    bins = np.searchsorted(np.linspace(values.min(), values.max(), BINS + 1)[1:], values)
    table = np.bincount(2 * bins + outcomes.astype(int), minlength=2 * BINS).reshape(BINS, 2)
    table = table[table.any(axis=1)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(values)
    noise = len(table) - 1
    if not noise or not expected.all():
        return 0.0
    above_noise = (((table - expected) ** 2 / expected).sum() - noise) / (len(values) - noise)
    return float(np.interp(above_noise, _chi_squared_shares(len(table)), CORRELATIONS))


@cache
def _chi_squared_shares(bins: int) -> Floats:
    """At each correlation, the chi-squared of a normal on [-5, 5] in `bins` by 2 cells, as a share of its greatest."""
    edges = np.linspace(-5, 5, bins + 1)
    slopes = np.tan(np.arcsin(CORRELATIONS))[:, None]
    excess = np.diff(owens_t(edges, slopes))  # P(X < x, Y < 0) is ndtr(x) / 2 + owens_t(x, slope)
    chi_squared = (excess**2 / np.diff(ndtr(edges))).sum(axis=1)
    return chi_squared / chi_squared[-1]
