"""Random columns as Polars expressions."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

NumberOrExpr = float | pl.Expr


class Dice:
    """Each expression takes its own seed when it is created, so the order in which Polars evaluates them is immaterial.

    An expression used twice on one frame gives the same numbers twice.
    """

    def __init__(self, *seed: int) -> None:
        self._seeds = np.random.SeedSequence(seed)

    def _column(self, draw: Callable[[np.random.Generator, int], np.ndarray]) -> pl.Expr:
        (seed,) = self._seeds.spawn(1)
        return pl.int_range(pl.len()).map_batches(
            lambda rows: pl.Series(draw(np.random.default_rng(seed), len(rows))), return_dtype=pl.Float64
        )

    def normal(self, mean: NumberOrExpr = 0, deviation: NumberOrExpr = 1) -> pl.Expr:
        return self._column(np.random.Generator.standard_normal) * deviation + mean

    def uniform(self, low: NumberOrExpr = 0, high: NumberOrExpr = 1) -> pl.Expr:
        return self._column(np.random.Generator.random) * (high - low) + low

    def around(self, median: NumberOrExpr, spread: NumberOrExpr) -> pl.Expr:
        """Log-normal."""
        return self.normal(0, spread).exp() * median

    def integer(self, low: int, high: int) -> pl.Expr:
        """From `low` to `high`, both included."""
        return self.uniform(low, high + 1).floor().cast(pl.Int64)

    def chance(self, probability: NumberOrExpr) -> pl.Expr:
        return self.uniform() < probability

    def pick(self, weights: Mapping[str, float] | Mapping[int, float]) -> pl.Expr:
        shares = np.array(list(weights.values())) / sum(weights.values())
        drawn = self._column(lambda generator, rows: generator.choice(len(shares), rows, p=shares).astype(float))
        return drawn.cast(pl.Int64).replace_strict(dict(enumerate(weights)))


def sigmoid(log_odds: pl.Expr) -> pl.Expr:
    return 1 / (1 + (-log_odds).exp())
