"""The feature table together with a basis in which a linear model can bend."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from periop.features.inputs import Inputs
from periop.features.table_encoder import TableEncoder

KNOTS = (0.005, 0.1, 0.5, 0.9, 0.995)  # quantiles. Beyond the outer two, a value has no further effect


class SplineTableEncoder(TableEncoder):
    """Also gives `basis`: the one-hot columns, then for each number its ramps from knot to knot and a missing flag."""

    knots: list[list[float]] = Field(default_factory=list)  # of each number

    def fit(self, inputs: Inputs) -> Self:
        fitted = super().fit(inputs)
        known = (inputs.features[name].drop_nulls().to_numpy() for name in fitted.numbers)
        return fitted.model_copy(update={"knots": [_knots(values) for values in known]})

    def transform(self, inputs: Inputs) -> dict[str, NDArray[Any]]:
        table = super().transform(inputs)["table"]
        blocks = [table[:, len(self.numbers) :]]
        for values, number, knots in zip(table.T, self.numbers.values(), self.knots, strict=False):
            middle = np.clip((number.median - np.array(knots[:-1])) / np.diff(knots), 0, 1)
            ramps = np.clip((values[:, None] - knots[:-1]) / np.diff(knots), 0, 1) - middle  # 0 at the median
            blocks += [np.nan_to_num(ramps), np.isnan(values)[:, None] / 2]
        return {"table": table, "basis": np.hstack(blocks, dtype=np.float32)}


def _knots(values: NDArray[np.float64]) -> list[float]:
    knots = np.unique(np.quantile(values, KNOTS))
    return (knots if len(knots) > 1 else np.unique([values.min(), values.max()])).tolist()
