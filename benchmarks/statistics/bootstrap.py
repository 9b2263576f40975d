"""The bootstrap by patient. A resample is a column of weights, so a statistic handles hundreds of them at once."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from periop.models.interface import Floats

Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]

# Each metric's value in the data as they are, followed by its value in each resample.
Draws = dict[str, Floats]
# Takes weights (rows x resamples) and gives each metric's value under every column; NaN where it is undefined.
MetricFn = Callable[[Floats], Draws]

RESAMPLES = 1000
WEIGHTS_PER_BATCH = 2_000_000


class Resamples:
    """Draws of patients with replacement. All rows of a patient are drawn together."""

    def __init__(self, patients: Integers, count: int = RESAMPLES, seed: int = 0) -> None:
        distinct, self._patient = np.unique(patients, return_inverse=True)
        generator, size = np.random.default_rng(seed), len(distinct)
        self._times_drawn = np.empty((count, size), np.uint8)
        for resample in self._times_drawn:
            resample[:] = np.bincount(generator.integers(size, size=size), minlength=size)
        self._times_drawn = np.ascontiguousarray(self._times_drawn.T)

    def weights(self) -> Iterator[Floats]:
        """The data as they are, then the resamples in blocks that fit in memory."""
        rows = len(self._patient)
        yield np.ones((rows, 1))
        width = max(WEIGHTS_PER_BATCH // rows, 32)
        for start in range(0, self._times_drawn.shape[1], width):
            yield self._times_drawn[self._patient, start : start + width].astype(np.float32)

    def draw(self, statistics: Sequence[MetricFn]) -> list[Draws]:
        blocks = [[statistic(weights) for statistic in statistics] for weights in self.weights()]
        return [joined(parts) for parts in zip(*blocks, strict=True)]


def joined(parts: Sequence[Draws]) -> Draws:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def together(*statistics: MetricFn) -> MetricFn:
    return lambda weights: {name: value for statistic in statistics for name, value in statistic(weights).items()}


def intervals(draws: Floats) -> Floats:
    """Value, low and high (95%, by percentile) for each row of `draws`. Undefined resamples are left out."""
    ordered = np.sort(draws[:, 1:], axis=1)  # NaN sorts last; np.nanpercentile does this row by row, far slower
    last = np.maximum(np.isfinite(ordered).sum(axis=1, keepdims=True) - 1, 0)
    position = last * np.array([0.025, 0.975])
    below, above = (np.take_along_axis(ordered, end(position).astype(int), axis=1) for end in (np.floor, np.ceil))
    return np.column_stack([draws[:, 0], below + (above - below) * (position % 1)])


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """NaN where the denominator is zero."""
    return numerator / np.where(denominator == 0, np.nan, denominator)


def defined_mean(values: Floats) -> Floats:
    """The mean along the last axis, leaving out NaN."""
    return ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


def spread(values: Floats) -> Floats:
    """The sample standard deviation of each row, leaving out NaN. It is NaN for fewer than two values."""
    squares = np.nansum((values - defined_mean(values)[:, None]) ** 2, axis=1)
    return np.sqrt(ratio(squares, np.maximum(np.isfinite(values).sum(axis=1) - 1, 0)))
