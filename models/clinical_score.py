"""A clinical score as a risk. The map from score to risk only ever rises, so the ranking stays the score's own."""

from typing import Any

import numpy as np

from periop.models.interface import Arrays, Dataset, Floats, Layout, Runtime, State
from periop.models.regression import logistic, with_intercept

MIN_SLOPE = 0.01  # logits per point


class ClinicalScore:
    """The table's one column is the score. For the targets in `logit_of`, it is already the published logit."""

    def __init__(self, settings: dict[str, Any], layout: Layout, runtime: Runtime) -> None:
        self.logit_of: list[str] = settings.get("logit_of", [])
        self.layout = layout
        self.median = 0.0  # stands in for a missing score
        self.lines = np.zeros((2, len(layout.targets)))  # intercepts and slopes

    def fit(self, train: Dataset, validation: Dataset) -> None:
        self.median = float(np.nanmedian(train.arrays["table"]))
        design = self._design(train.arrays)
        for k, name in enumerate(self.layout.targets):
            known = ~np.isnan(train.targets[:, k])
            intercept, slope = logistic(design[known], train.targets[known, k], penalty=1.0)
            if slope < MIN_SLOPE:
                intercept, slope = self.layout.priors[k] - MIN_SLOPE * self.median, MIN_SLOPE
            self.lines[:, k] = (0, 1) if name in self.logit_of else (intercept, slope)

    def predict(self, arrays: Arrays) -> Floats:
        return self.lines[0] + self._design(arrays)[:, 1:] * self.lines[1]  # not BLAS, so that equal scores tie exactly

    def state(self) -> State:
        return {"median": self.median, "lines": self.lines}

    def restore(self, state: State) -> None:
        self.median, self.lines = state["median"], state["lines"]

    def _design(self, arrays: Arrays) -> Floats:
        return with_intercept(np.nan_to_num(arrays["table"], nan=self.median))
