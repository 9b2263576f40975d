"""Read the stored predictions of a release into scored sets, refusing any that do not fit its samples."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.evaluation.designs import DESIGNS, RESAMPLED
from periop.benchmarks.evaluation.scored_set import Forecast, Run, ScoredSet
from periop.benchmarks.evaluation.transfer import postoperative_icu, recalibration_sets
from periop.benchmarks.release import Release
from periop.errors import PeriopError

DEFAULT_THRESHOLD = 0.5


def samples_with_groups(release: Release) -> pl.DataFrame:
    """The samples, with ASA class (or its stand-in) as a group: I-II against III and above."""
    features = release.all.features
    asa = "asa" if "asa" in features.columns else "asa_proxy"
    group = pl.when(pl.col(asa) >= 3).then(pl.lit("III+")).when(pl.col(asa) < 3).then(pl.lit("I-II"))
    groups = features.select("sample_id", group.alias(f"group_{asa}"))
    return release.all.samples.drop(f"group_{asa}", strict=False).join(groups, on="sample_id").sort("sample_id")


def skipped_labels(file: Path) -> dict[str, str]:
    """The labels that a model was not fitted to, each with the reason."""
    return json.loads(pl.read_parquet_metadata(file).get("skipped", "{}"))


def scored_sets(release: Release, files: list[Path]) -> Iterator[ScoredSet]:
    samples = samples_with_groups(release)
    for label, kind in release.manifest.labels.items():
        by_design: dict[str, dict[Path, pl.DataFrame]] = {design: {} for design in DESIGNS}
        for file in files:
            stored = pl.scan_parquet(file, glob=False).filter(label=label).drop("label").collect()
            for (design,), predictions in stored.partition_by("design", as_dict=True, include_key=False).items():
                by_design[design][file] = predictions
        for design, by_file in by_design.items():
            if not by_file:
                continue
            expected = samples if design in RESAMPLED else samples.filter(split="test")
            labelled = postoperative_icu(release, expected, label) if design == "transfer_source" else expected
            rows = outcome_rows(labelled, label, kind, classes_of(samples, label))
            forecasts = {
                file.stem: forecast(predictions, rows, expected, kind, design, f"{file}, label {label}")
                for file, predictions in by_file.items()
            }
            scored = ScoredSet(label, kind, design, rows, forecasts)
            yield scored
            if design == "external" and kind == "binary" and "group_hospital" in rows.columns:
                yield from recalibration_sets(scored, samples["group_hospital"])


def classes_of(samples: pl.DataFrame, label: str) -> pl.Series:
    return samples[f"label_{label}"].drop_nulls().unique().sort().alias("class")


def outcome_rows(samples: pl.DataFrame, label: str, kind: str, classes: pl.Series) -> pl.DataFrame:
    value = pl.col(f"label_{label}")
    rows = samples.filter(value.is_not_null())
    if kind == "class":
        rows = rows.join(classes.cast(pl.Int64).to_frame(), how="cross", maintain_order="left_right")
    outcome = {"binary": value == 1, "class": value == pl.col("class"), "days": value}[kind]
    return rows.select("sample_id", "subject_id", "^class$", "^group_.*$", outcome=outcome)


def forecast(
    predictions: pl.DataFrame, rows: pl.DataFrame, expected: pl.DataFrame, kind: str, design: str, place: str
) -> Forecast:
    def refuse(fault: str) -> PeriopError:
        return PeriopError(
            f"{place}, {DESIGNS[design]}: {fault}. Delete the file, then train or score the model again."
        )

    if not np.isin(predictions["sample_id"], expected["sample_id"]).all():
        raise refuse("some predictions are for samples that are not scored in this design of this release")
    if not np.isfinite(predictions["prediction"].to_numpy()).all():
        raise refuse("some predictions are missing or not finite")
    runs = [run_of(part, rows, kind) for part in predictions.sort("repeat", "seed").partition_by("repeat", "seed")]
    if any((np.diff(run.rows) == 0).any() for run in runs):
        raise refuse("a sample is predicted twice in one repeat and seed")
    if design != "out_of_bag" and any(len(run.rows) < rows.height for run in runs):
        raise refuse("a repeat or seed lacks predictions for some samples")
    return Forecast(runs, predictions["profile"][0], has_threshold=not predictions["threshold"].has_nulls())


def run_of(predictions: pl.DataFrame, rows: pl.DataFrame, kind: str) -> Run:
    """Line one run up with `rows`, leaving out the samples whose label is unknown."""
    key, prediction = ["sample_id"], pl.col("prediction")
    called = prediction >= pl.col("threshold").fill_null(DEFAULT_THRESHOLD)
    if kind == "class":
        key, called = ["sample_id", "class"], prediction.rank("ordinal", descending=True).over("sample_id") == 1
    run = (
        rows.select(key)
        .with_row_index("row")
        .join(predictions.cast({"class": pl.Int64}), on=key, maintain_order="left")
        .select("row", "fold", pl.col("prediction", "uncalibrated").cast(pl.Float64), called=called)
    )
    arrays = (run[column].to_numpy() for column in ("row", "fold", "prediction", "called"))
    row, fold, predicted, is_called = arrays
    uncalibrated = None if run["uncalibrated"].has_nulls() else run["uncalibrated"].to_numpy()
    return Run(predictions["repeat"][0], row, fold, predicted, is_called, uncalibrated)
