"""Score a model that was trained outside periop."""

import re
import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from periop.benchmarks.evaluation.designs import USER_PROFILE
from periop.benchmarks.evaluation.evaluate import evaluate
from periop.benchmarks.evaluation.predictions import classes_of
from periop.benchmarks.evaluation.user_checks import check_label, check_samples
from periop.benchmarks.evaluation.user_file import Targets, read_predictions
from periop.benchmarks.training.zoo import recipes
from periop.errors import PeriopError
from periop.files import private_folder, written_aside
from periop.releases.layout import output_folder, scores_folder
from periop.releases.release import Release


def score(
    release: Release,
    predictions: str | Path | pl.DataFrame | Any,
    name: str | None = None,
    label: str | None = None,
    out: str | Path | None = None,
) -> pl.DataFrame:
    """Evaluate a CSV or Parquet file, or a Polars or pandas frame, beside the release's other models.

    Returns its rows of scores.parquet. They replace any earlier ones under the same `name`, which defaults to the
    file's. `out` defaults to the output folder that the release lies in.
    """
    folder = output_folder(release, out)
    if isinstance(predictions, str | Path):
        file = Path(predictions)
        name = checked_name(name or re.sub(r"[^\w-]+", "_", file.name.split(".")[0]))
        rows = checked_predictions(release, file, label, str(file))
    else:
        name = checked_name(name or "my_model")
        with tempfile.TemporaryDirectory(prefix=".frame-", dir=private_folder(folder)) as scratch:
            file = Path(scratch) / "predictions.parquet"
            pl.DataFrame(predictions).write_parquet(file)
            rows = checked_predictions(release, file, label, "The predictions")
    private_folder(folder / "scores")
    with written_aside(scores_folder(folder, release) / "predictions" / f"{name}.parquet") as draft:
        rows.write_parquet(draft)
    return evaluate(release, folder).filter(model=name)


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise PeriopError(f"{name!r} cannot name a model. Give up to 40 letters, digits, _ and - with --name.")
    if name.lower().removesuffix("_proxy") in recipes():
        raise PeriopError(f"{name} is one of periop's own models. Give yours another name with --name.")
    return name


def checked_predictions(release: Release, file: Path, label: str | None, place: str) -> pl.DataFrame:
    """The file's rows in the form that periop stores its own predictions in."""
    if release.manifest.spec.role == "descriptive":
        raise PeriopError(f"{release.cohort} is descriptive: it has no prediction time, so no model is scored on it.")
    rows = read_predictions(file, targets_of(release), label, place)
    design = "external" if release.manifest.spec.role == "external" else "holdout"
    if "fold" in rows.columns:
        design = "cross_validation"
    elif "repeat" in rows.columns:
        raise PeriopError(f"{place} has repeat but no fold. Add fold for cross-validation, or rename repeat to seed.")
    defaults = {**dict.fromkeys(("repeat", "fold", "seed"), pl.lit(0, pl.Int64)), "threshold": pl.lit(None, pl.Float64)}
    rows = rows.with_columns(**{column: value for column, value in defaults.items() if column not in rows.columns})
    check_samples(rows, release, design, place)
    by_label = rows.partition_by("label", as_dict=True)
    rows = pl.concat(check_label(part, release, name, design, f"{place}, {name}") for (name,), part in by_label.items())
    return rows.with_columns(design=pl.lit(design), uncalibrated=pl.lit(None, pl.Float64), profile=pl.lit(USER_PROFILE))


def targets_of(release: Release) -> Targets:
    targets: Targets = {}
    for label, kind in release.manifest.labels.items():
        if kind == "class":
            targets |= {f"{label}_{level}": (label, level) for level in classes_of(release.all.samples, label)}
        else:
            targets[label] = (label, None)
    return targets
