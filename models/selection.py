"""Greedy forward selection by cross-validated AUROC."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from periop.models.interface import Floats
from periop.models.scoring import auroc

Indices = NDArray[np.integer]
# Given the features so far and some candidates, each candidate's margins on a fold's scored rows.
FoldFitter = Callable[[list[str], list[str]], Sequence[Floats]]


def patient_folds(
    outcomes: NDArray[np.number | np.bool_], patients: Indices, count: int
) -> list[tuple[Indices, Indices]]:
    """Each fold's fitting and held-out rows, by patient and stratified by outcome."""
    distinct, patient_of = np.unique(patients, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(distinct))
    has_event = np.bincount(patient_of, outcomes) > 0
    fold_of = np.empty(len(distinct), int)
    fold_of[np.lexsort((shuffled, has_event))] = np.arange(len(distinct)) % count
    return [(np.flatnonzero(fold_of[patient_of] != k), np.flatnonzero(fold_of[patient_of] == k)) for k in range(count)]


def inner_folds(outcomes: Floats, patients: Indices, count: int) -> list[tuple[Indices, Indices]]:
    """The folds that can be scored: those with both outcomes on both sides."""
    folds = patient_folds(outcomes, patients, count)
    return [fold for fold in folds if all(len(np.unique(outcomes[rows])) == 2 for rows in fold)]


def candidate_scores(folds: list[tuple[FoldFitter, Floats]], chosen: list[str], candidates: list[str]) -> Floats:
    """Each candidate's mean AUROC over the folds, when added to `chosen`."""
    by_fold = [[auroc(outcomes, margins) for margins in fitter(chosen, candidates)] for fitter, outcomes in folds]
    return np.mean(by_fold, axis=0)


def forward_path(
    folds: list[tuple[FoldFitter, Floats]], base: list[str], candidates: list[str], steps: int
) -> list[tuple[list[str], float]]:
    """The base model, then the model after each step's best addition, with their scores."""
    chosen, left = list(base), list(candidates)
    path = [(chosen, float(candidate_scores(folds, base[:-1], base[-1:])[0]) if base else 0.5)]
    for _ in range(min(steps, len(left))):
        scores = candidate_scores(folds, chosen, left)
        chosen = [*chosen, left.pop(int(scores.argmax()))]
        path.append((chosen, float(scores.max())))
    return path
