"""POP's two filters, applied to the training rows before the table is encoded."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from periop.features.inputs import Inputs
from periop.features.sets import FEATURE_SETS
from periop.features.table_encoder import TableEncoder


class FilteredTableEncoder(TableEncoder):
    """Drops near-constant features, then collinear numbers. The base model's features always stay."""

    base_set: str = "pop_base"
    highest_frequency_ratio: float = 19
    highest_inflation: float = 10

    def wanted(self, inputs: Inputs) -> list[str] | None:
        """The user's own features are candidates too."""
        listed = super().wanted(inputs)
        return listed and list(dict.fromkeys([*listed, *inputs.own]))

    def chosen(self, inputs: Inputs) -> pl.DataFrame:
        base = FEATURE_SETS[self.base_set]
        columns = super().chosen(inputs)
        table = pl.DataFrame(
            [c for c in columns if c.name in base or frequency_ratio(c) <= self.highest_frequency_ratio]
        )
        numbers = pl.DataFrame([c.cast(pl.Float64).fill_null(c.median()) for c in table if c.dtype != pl.String])
        return table.drop(self._collinear(numbers, base))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"base": FEATURE_SETS[self.base_set]}

    def _collinear(self, numbers: pl.DataFrame, base: list[str]) -> list[str]:
        """Drop the most inflated, one at a time, as each removal lowers the others' factors."""
        kept = [column.name for column in numbers if column.n_unique() > 1]
        dropped = []
        while len(kept) > 1:
            factors = inflation_factors(numbers.select(kept).to_numpy()) * ~np.isin(kept, base)
            if factors.max() <= self.highest_inflation:
                break
            dropped.append(kept.pop(int(factors.round(3).argmax())))
        return dropped


def frequency_ratio(column: pl.Series) -> float:
    """The commonest value's count over the next one's. Missing is a value only for a category."""
    values = column if column.dtype == pl.String else column.drop_nulls()
    counts = values.unique_counts().sort(descending=True)
    return counts[0] / counts[1] if len(counts) > 1 else np.inf


def inflation_factors(columns: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 / (1 - R²) of each column on the others: the diagonal of the inverse correlation matrix."""
    correlations = np.asarray(np.corrcoef(columns, rowvar=False))
    return np.diag(np.linalg.inv(correlations + 1e-9 * np.eye(len(correlations))))
