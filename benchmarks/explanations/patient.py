"""Why a model gave one patient their risk."""

from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.explanations.attribution import METHODS, attributions, features_of
from periop.benchmarks.training.fitted import Fitted
from periop.benchmarks.training.saved import load_model
from periop.errors import PeriopError
from periop.nearest import did_you_mean
from periop.releases.release import Release, as_release

BASELINE = "(baseline)"


def explain(
    model: Fitted | str, release: Release | str | Path, sample_id: int, label: str, out: str | Path | None = None
) -> pl.DataFrame:
    """`feature, value, contribution`: the baseline, then the largest contribution first.

    The contributions add up to the logit of the calibrated risk, or to log(1 + days). Name a class as `los_class=2`.
    """
    release = as_release(release, out)
    model = load_model(release, model, out) if isinstance(model, str) else model
    names = model.description.layout.targets
    if model.description.model_class not in METHODS:
        raise PeriopError(f"{model} has no attribution method. The tree models and VR's Transformers do.")
    if label not in names:
        hint = did_you_mean(label, names)
        raise PeriopError(f"The model does not predict {label!r}. {hint}It predicts: {', '.join(names)}.")
    rows = np.flatnonzero(release.all.samples["sample_id"] == sample_id)
    if not len(rows):
        raise PeriopError(f"{release.cohort} has no sample {sample_id}. Take a sample_id from its samples table.")
    inputs, target = release.all.inputs().take(rows), names.index(label)
    calibration = model.description.calibrations[target]
    *contributions, baseline = attributions(model, model.encoder.transform(inputs), target)[0] / calibration.temperature
    values = inputs.features.cast(pl.String).unpivot(variable_name="feature")
    features = pl.DataFrame({"feature": features_of(model), "contribution": contributions})
    features = features.filter(pl.col("contribution") != 0).join(values, on="feature", how="left")
    first = pl.DataFrame({"feature": [BASELINE], "contribution": [baseline + calibration.shift]})
    largest_first = features.sort(-pl.col("contribution").abs(), "feature")
    return pl.concat([first, largest_first], how="diagonal").select("feature", "value", "contribution")
