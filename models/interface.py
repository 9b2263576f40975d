"""What every model takes and gives: arrays in, one margin per sample and target out.

A margin is a logit for a yes-or-no target and log(1 + days) for a duration. Calibration turns it into a risk.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

# One row per sample, except that an array named `flat_<name>` holds sequences end to end:
# sample i's is flat[offsets[i] : offsets[i + 1]].
Arrays = dict[str, NDArray[Any]]
# Each value is JSON or an array.
State = dict[str, Any]
Floats = NDArray[np.floating]

FLAT = "flat_"


@dataclass(frozen=True)
class Dataset:
    arrays: Arrays
    targets: Floats  # (samples, targets): 0 or 1, or log(1 + days). NaN where unknown
    patients: NDArray[np.integer]  # keeps a patient's samples together in a model's own inner folds

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: NDArray[np.integer]) -> "Dataset":
        return Dataset(take(self.arrays, rows), self.targets[rows], self.patients[rows])


@dataclass(frozen=True)
class Layout:
    """What a model is built from, besides its settings. All of it is JSON."""

    targets: list[str]
    is_days: list[bool]
    priors: list[float]  # each target's margin for an average training sample
    shapes: dict[str, list[int]]  # each array's shape without its first axis
    encoding: dict[str, Any]  # the encoder's `describe()`

    @classmethod
    def of(cls, train: Dataset, targets: list[str], is_days: list[bool], encoding: dict[str, Any]) -> Self:
        means = [np.nanmean(column, dtype=np.float64) for column in train.targets.T]
        priors = [float(mean if days else np.log(mean / (1 - mean))) for mean, days in zip(means, is_days, strict=True)]
        shapes = {name: list(array.shape[1:]) for name, array in train.arrays.items()}
        return cls(targets, is_days, priors, shapes, encoding)


@dataclass(frozen=True)
class Runtime:
    seed: int = 0
    device: str = "cpu"
    threads: int = 1
    checkpoint: Path | None = field(default=None, compare=False)  # a file that an interrupted fit resumes from


class Model(Protocol):
    """Made as `Model(settings, layout, runtime)`. Every yes-or-no target has both answers in `train`."""

    def fit(self, train: Dataset, validation: Dataset) -> None: ...

    def predict(self, arrays: Arrays) -> Floats:
        """Margins, (samples, targets)."""

    def state(self) -> State: ...

    def restore(self, state: State) -> None: ...


@runtime_checkable
class SelfTuning(Protocol):
    def choices(self) -> dict[str, Any]:
        """Settings that fix what `fit` chose, such as columns or rounds, so that a refit needs no validation."""


def sample_count(arrays: Arrays) -> int:
    return len(arrays["offsets"]) - 1 if "offsets" in arrays else len(next(iter(arrays.values())))


def take(arrays: Arrays, rows: NDArray[np.integer]) -> Arrays:
    """The samples at these positions, which may repeat."""
    if "offsets" not in arrays:
        return {name: array[rows] for name, array in arrays.items()}
    starts = arrays["offsets"][rows]
    lengths = arrays["offsets"][rows + 1] - starts
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    steps = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    taken = {name: array[steps if name.startswith(FLAT) else rows] for name, array in arrays.items()}
    return taken | {"offsets": offsets}
