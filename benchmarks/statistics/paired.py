"""The paired change between two sets of held-out risks, which may differ in their samples and their labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from periop.benchmarks.statistics.bootstrap import Draws, Flags, Floats, Integers, Resamples, Statistic, intervals
from periop.benchmarks.statistics.metrics import ranking

METRICS = ("auroc", "auprc")
FIGURES = ("without", "with", "value", "low", "high")


@dataclass(frozen=True)
class HeldOut:
    """The samples whose label is known, and their risks in each repeat."""

    patients: Integers
    outcome: Flags
    risks: list[Floats]

    def statistic(self, first_row: int) -> Statistic:
        """The mean over repeats, where these samples' weights begin at `first_row`."""
        repeats = [ranking(self.outcome, risk) for risk in self.risks]

        def mean(weights: Floats) -> Draws:
            draws = [repeat(weights[first_row : first_row + len(self.outcome)]) for repeat in repeats]
            return {metric: np.mean([draw[metric] for draw in draws], axis=0) for metric in METRICS}

        return mean


def paired_changes(without: HeldOut, changed: HeldOut) -> Iterator[dict[str, object]]:
    """Both sides draw the same patients, so they are paired even where their samples or labels differ."""
    resamples = Resamples(np.concatenate([without.patients, changed.patients]))
    before, after = resamples.draw([without.statistic(0), changed.statistic(len(without.patients))])
    for metric in METRICS:
        figures = [before[metric][0], after[metric][0], *intervals(np.array([after[metric] - before[metric]]))[0]]
        yield {"metric": metric, **dict(zip(FIGURES, map(float, figures), strict=True))}
