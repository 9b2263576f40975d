"""Samples with their labels, and the labels as a model's targets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from periop.features.inputs import Inputs
from periop.models.interface import Floats
from periop.releases.release import Release, Split

Rows = NDArray[np.integer]


class Target(BaseModel):
    """One output of a model. A class label has one for each class, against the rest."""

    model_config = ConfigDict(frozen=True)

    label: str
    is_days: bool = False
    of_class: int | None = None

    @property
    def name(self) -> str:
        return self.label if self.of_class is None else f"{self.label}={self.of_class}"

    def values(self, labels: pl.DataFrame) -> Floats:
        column = labels[f"label_{self.label}"].cast(pl.Float64)
        if self.of_class is not None:
            column = (column == self.of_class).cast(pl.Float64)
        return np.log1p(column.to_numpy()) if self.is_days else column.to_numpy()


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    labels: pl.DataFrame  # subject_id and label_*, in the order of the inputs

    @classmethod
    def of(cls, split: Split) -> Self:
        return cls(split.inputs(), split.samples.select("subject_id", "^label_.*$"))

    def __len__(self) -> int:
        return self.labels.height

    def take(self, rows: Rows) -> "Examples":
        return Examples(self.inputs.take(rows), self.labels[rows])

    def targets(self, targets: list[Target]) -> Floats:
        return np.column_stack([target.values(self.labels) for target in targets]).astype(np.float32)


@dataclass(frozen=True)
class Roles:
    """Positions in some examples."""

    train: Rows
    validation: Rows
    test: Rows

    @classmethod
    def of(cls, roles: pl.Series) -> Self:
        return cls(*(np.flatnonzero((roles == role).fill_null(False)) for role in ("train", "validation", "test")))


def targets_of(release: Release) -> list[Target]:
    targets = []
    for label, kind in release.manifest.labels.items():
        classes = sorted(set(release.all.samples[f"label_{label}"].drop_nulls())) if kind == "class" else []
        targets += [Target(label=label, is_days=kind == "days", of_class=each) for each in classes or [None]]
    return targets


def unlearnable(targets: list[Target], train: Examples) -> dict[str, str]:
    """The labels that these training rows cannot teach, each with the reason."""
    reasons = {}
    for target in targets:
        values = target.values(train.labels)
        known = values[~np.isnan(values)]
        if not len(known):
            reasons[target.label] = "it is unknown for every training sample"
        elif not np.ptp(known):
            what = "it" if target.of_class is None else f"whether the class is {target.of_class}"
            reasons[target.label] = f"{what} is the same for all {len(known):,} training samples that have it"
    return reasons
