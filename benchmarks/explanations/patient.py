"""Why a model gave one patient their risk."""

from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.explanations.attribution import METHODS, attributions, features_of
from periop.benchmarks.training.fitted import Fitted
from periop.benchmarks.training.saved import load_model
from periop.errors import PeriopError
from periop.features.inputs import Inputs
from periop.models.interface import Floats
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
    if model.description.model_class not in METHODS:
        raise PeriopError(f"{model} has no attribution method. Only periop's own tree models and VR's Transformers do.")
    target = target_of(model, label)
    rows = np.flatnonzero(release.all.samples["sample_id"] == sample_id)
    if not len(rows):
        raise PeriopError(f"{release.cohort} has no sample {sample_id}. Take a sample_id from its samples table.")
    inputs = release.all.inputs().take(rows)
    shares = attributions(model, model.encoder.transform(inputs), target)
    return ranked(model, inputs, target, features_of(model).to_list(), shares).drop("sample_id")


def target_of(model: Fitted, label: str) -> int:
    if label not in (names := model.description.layout.targets):
        hint = did_you_mean(label, names)
        raise PeriopError(f"The model does not predict {label!r}. {hint}It predicts: {', '.join(names)}.")
    return names.index(label)


def ranked(model: Fitted, inputs: Inputs, target: int, names: list[str], shares: Floats) -> pl.DataFrame:
    """Each sample's explanation, from the shares of its margin: (samples, names + 1), with the baseline last."""
    calibration = model.description.calibrations[target]
    shares = shares / calibration.temperature
    shares[:, -1] += calibration.shift
    rows, columns = np.nonzero((shares != 0) | (np.arange(len(names) + 1) == len(names)))
    features = pl.Series([*names, BASELINE]).gather(columns)
    parts = inputs.samples[rows].select("sample_id", feature=features, contribution=shares[rows, columns])
    values = inputs.features.with_columns(pl.exclude("sample_id").cast(pl.String))
    parts = parts.join(values.unpivot(index="sample_id", variable_name="feature"), ["sample_id", "feature"], "left")
    order = ["sample_id", pl.col("feature") != BASELINE, -pl.col("contribution").abs(), "feature"]
    return parts.sort(order).select("sample_id", "feature", "value", "contribution")
