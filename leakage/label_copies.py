"""Finding a label among the features, however it was recoded.

A feature is a near copy when one simple rule on it (a threshold, whether it is missing, or a set of its values)
recovers the label. The rule is judged by balanced accuracy, which tells a noisy copy from an honest predictor better
than AUROC does: a copy with 5% of its values flipped scores 0.95, and a measurement with the same AUROC about 0.88.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import lgamma, log
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from periop.cohorts.spec import CohortSpec
from periop.leakage.release_rules import DESCRIPTIVE
from periop.leakage.result import SQL, CheckResult, not_applicable
from periop.warehouse import Connection, identifier, run_sql

NEAR_COPY = 0.93  # balanced accuracy that the best rule must reach...
BEYOND_DOUBT = 0.85  # ...and that its lower confidence bound must reach,
STANDARD_ERRORS = 3.0  # this far below it
MIN_CLASS = 8  # a rule that makes no error needs only this many samples on each side,
CHANCE = 1e-6  # if the chance of any such rule among unrelated features is below this
MAX_CODED_VALUES = 32  # a number with no more values than this may be a code, so its order is ignored too
COLUMNS_PER_READ = 128

Counts = NDArray[np.intp]  # (values of a feature or rules on it, targets)


@dataclass(frozen=True)
class Targets:
    """The labels as yes-or-no questions: each class against the rest, or a number of days against its median."""

    labels: list[str]  # the label of each question
    samples: NDArray[np.intp]  # for each known answer, its sample...
    cells: NDArray[np.intp]  # ...and its question's position, doubled, plus one for yes

    @classmethod
    def of(cls, labels: pl.DataFrame) -> Self:
        questions = [question for label in labels for question in _questions(label)]
        answers = np.array([question.cast(pl.Int8).fill_null(-1) for question in questions]).reshape(
            -1, max(len(labels), 1)
        )
        positions, samples = np.nonzero(answers >= 0)
        return cls([question.name for question in questions], samples, 2 * positions + answers[positions, samples])

    def count_by(self, levels: NDArray[np.intp]) -> tuple[Counts, Counts]:
        """How many samples of each level answer yes, and how many no."""
        width = 2 * len(self.labels)
        counts = np.bincount(levels[self.samples] * width + self.cells, minlength=(levels.max() + 1) * width)
        return counts[1::2].reshape(-1, width // 2), counts[::2].reshape(-1, width // 2)


def label_not_in_features(db: Connection, spec: CohortSpec) -> CheckResult:
    name = "label_not_in_features"
    if spec.role == "descriptive":
        return not_applicable(name, DESCRIPTIVE)
    columns = [column for column in db.table("features").columns if column != "sample_id"]
    culprits = [column for column in columns if column.lower().startswith("label_")]
    found = [f"{column} is named as a label" for column in culprits]
    run_sql(db, SQL / "distinct_samples.sql")
    labels = db.sql("SELECT COLUMNS('^label_') FROM distinct_samples ORDER BY sample_id").pl()
    targets = Targets.of(labels)
    for feature in _features(db, columns) if targets.labels else ():
        for label, accuracy in near_copies(feature, targets, comparisons=len(columns) * len(targets.labels)).items():
            culprits.append(feature.name)
            found.append(f"{feature.name} is a near copy of {label} (balanced accuracy {accuracy:.3f})")
    too_rare = [label for label in labels.columns if label not in targets.labels]
    clean = [f"None of {len(columns)} features is a near copy of a label."] * bool(targets.labels)
    clean += [f"Too few samples to compare: {', '.join(too_rare)}."] * bool(too_rare)
    result = "failed" if found else "passed" if targets.labels else "not checked"
    details = {"copies": found, "features": list(dict.fromkeys(culprits)), "not_compared": too_rare}
    return CheckResult.model_validate(
        {"name": name, "result": result, "summary": "; ".join(found) or " ".join(clean), "details": details}
    )


def near_copies(feature: pl.Series, targets: Targets, comparisons: int) -> dict[str, float]:
    """The labels that `feature` gives away, each with the best rule's balanced accuracy."""
    positives, negatives = targets.count_by(_levels(feature))
    ordered = feature.dtype.is_numeric() or feature.dtype.is_temporal()
    rules = [_thresholds(positives, negatives)] if ordered else []
    if not ordered or len(positives) <= MAX_CODED_VALUES:
        rules.append(_value_sets(positives, negatives))
    caught, raised = (np.concatenate(counts) for counts in zip(*rules, strict=True))
    all_positives, all_negatives = positives.sum(axis=0), negatives.sum(axis=0)
    accuracy = (caught / all_positives + 1 - raised / all_negatives) / 2
    copies: dict[str, float] = {}
    for target in np.flatnonzero(accuracy.max(axis=0) >= NEAR_COPY):
        best = accuracy[:, target].argmax()
        sides = all_positives[target], all_negatives[target]
        if _is_beyond_doubt(caught[best, target], sides[1] - raised[best, target], *sides, comparisons):
            copies[targets.labels[target]] = float(accuracy[best, target])
    return copies


def _levels(feature: pl.Series) -> NDArray[np.intp]:
    """Each sample's rank among the distinct values, from 1. A missing value is 0."""
    values = (feature if feature.dtype.is_float() else feature.rank("dense")).to_numpy()
    known = ~np.isnan(values)
    levels = np.zeros(len(values), np.intp)
    levels[known] = 1 + np.unique(values[known], return_inverse=True)[1]
    return levels


def _questions(label: pl.Series) -> list[pl.Series]:
    values = label.drop_nulls().unique().sort()
    if len(values) > 2 and label.dtype.is_float():
        questions = [label > label.median()]
    else:
        questions = [label == value for value in (values if len(values) > 2 else values[1:])]
    return [question for question in questions if min(question.sum(), (~question).sum()) >= MIN_CLASS]


def _features(db: Connection, columns: list[str]) -> Iterator[pl.Series]:
    for start in range(0, len(columns), COLUMNS_PER_READ):
        chosen = ", ".join(f"features.{identifier(column)}" for column in columns[start : start + COLUMNS_PER_READ])
        query = f"SELECT {chosen} FROM features JOIN distinct_samples USING (sample_id) ORDER BY sample_id"
        yield from db.sql(query).pl()


def _thresholds(positives: Counts, negatives: Counts) -> tuple[Counts, Counts]:
    """The positives and negatives that each threshold flags, in both directions, with missing values on either side."""

    def flagged(counts: Counts) -> Counts:
        low_or_missing = counts.cumsum(axis=0)
        low = np.concatenate([low_or_missing, low_or_missing - counts[0]])
        return np.concatenate([low, counts.sum(axis=0) - low])

    return flagged(positives), flagged(negatives)


def _value_sets(positives: Counts, negatives: Counts) -> tuple[Counts, Counts]:
    """Flag a sample if the other samples with its value are positive more often than the cohort is.

    A sample does not vote on itself, or a column of unique names would recover any label.
    """
    odds = positives.sum(axis=0) / negatives.sum(axis=0)
    caught = positives * (positives - 1 > negatives * odds)
    raised = negatives * (positives > np.maximum(negatives - 1, 0) * odds)
    return caught.sum(axis=0, keepdims=True), raised.sum(axis=0, keepdims=True)


def _is_beyond_doubt(caught: float, cleared: float, positives: float, negatives: float, comparisons: int) -> bool:
    if caught == positives and cleared == negatives:
        log_arrangements = lgamma(positives + negatives + 1) - lgamma(positives + 1) - lgamma(negatives + 1)
        if log_arrangements > log(comparisons / CHANCE):
            return True
    return (_wilson_low(caught, positives) + _wilson_low(cleared, negatives)) / 2 >= BEYOND_DOUBT


def _wilson_low(successes: float, trials: float) -> float:
    z = STANDARD_ERRORS
    margin = z * (successes * (trials - successes) / trials + z**2 / 4) ** 0.5
    return float((successes + z**2 / 2 - margin) / (trials + z**2))
