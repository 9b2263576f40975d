"""A release as a MEDS 0.4 data set, with its labels, splits and predictions."""

import json
from importlib.metadata import version
from pathlib import Path

import meds
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from periop.errors import PeriopError
from periop.files import private_folder, written_aside
from periop.parquet import readable
from periop.releases.layout import prediction_files
from periop.releases.release import Release
from periop.releases.release_files import attach_release
from periop.sources.descriptor import describe
from periop.warehouse import connect, run_sql

SPLITS = {"train": meds.train_split, "validation": meds.tuning_split, "test": meds.held_out_split, "all": "all"}
VALUES = {
    "binary": ("boolean_value", pl.Boolean),
    "class": ("integer_value", pl.Int64),
    "days": ("float_value", pl.Float32),
}


def export_meds(release: Release, folder: Path, out: Path) -> None:
    """Write a new folder. Predictions are those stored under `out` for this release."""
    if folder.exists():
        raise PeriopError(f"{folder} already exists. Name a new folder for the export.")
    spec = release.manifest.spec
    # Only dates can order a patient's encounters, and only a split by patient keeps them on one side.
    subject = (
        "subject_id" if describe(spec.source).has_dates and spec.settings.split.unit == "patient" else "encounter_id"
    )
    samples = release.all.samples.with_columns(
        subject_id=subject,
        # MEDS shows what is at the prediction time itself, and periop does not.
        prediction_time=pl.col("prediction_time") - pl.duration(microseconds=1),
    ).sort("subject_id", "prediction_time", "sample_id")
    with written_aside(folder) as draft:
        private_folder(draft)
        _write_data(release, subject, draft)
        _write_metadata(release, samples, draft / "metadata")
        if spec.role != "descriptive":
            _write_labels(release, samples, draft / "labels")
            _write_predictions(release, samples, out, draft / "predictions")


def _write_data(release: Release, subject: str, folder: Path) -> None:
    with connect(folder) as db:
        attach_release(db, release.path)
        for split in (name for name, count in release.manifest.profile.samples.items() if count):
            run_sql(db, Path(__file__).with_suffix(".sql"), by_patient=subject == "subject_id", split=split)
            batches = db.table("meds_data").to_arrow_reader()
            file = folder / meds.data_subdirectory / SPLITS[split] / "0.parquet"
            file.parent.mkdir(parents=True)
            with pq.ParquetWriter(file, batches.schema, compression="zstd") as writer:
                for batch in batches:
                    writer.write_batch(batch)


def _write_metadata(release: Release, samples: pl.DataFrame, folder: Path) -> None:
    splits = samples.select("subject_id", pl.col("split").replace_strict(SPLITS)).unique(maintain_order=True)
    _write(meds.SubjectSplitSchema.align(splits.to_arrow()), folder / "subject_splits.parquet")
    codes = release.codes.with_columns(parent_codes=pl.lit(None, pl.List(pl.String)))
    _write(meds.CodeMetadataSchema.align(codes.to_arrow()), folder / "codes.parquet")
    description = {
        "dataset_name": release.cohort,
        "dataset_version": release.version,
        "etl_name": "periop",
        "etl_version": release.manifest.periop_version,
        "meds_version": version("meds"),
        "other_extension_columns": ["measured_at"],
    }
    (folder / "dataset.json").write_text(json.dumps(description, indent=1), encoding="utf-8")


def _write_labels(release: Release, samples: pl.DataFrame, folder: Path) -> None:
    for label, kind in release.manifest.labels.items():
        name, dtype = VALUES[kind]
        for (split,), rows in samples.drop_nulls(f"label_{label}").group_by("split"):
            labels = rows.select("subject_id", "prediction_time", pl.col(f"label_{label}").cast(dtype).alias(name))
            _write(labels.to_arrow(), folder / label / SPLITS[split] / "0.parquet")


def _write_predictions(release: Release, samples: pl.DataFrame, out: Path, folder: Path) -> None:
    """One file per run of a model on a binary label, which is what meds-evaluation scores."""
    binary = [label for label, kind in release.manifest.labels.items() if kind == "binary"]
    wanted = pl.col("label").is_in(binary) & pl.col("design").is_in(["holdout", "cross_validation", "external"])
    for file in map(readable, prediction_files(release, out)):
        runs = pl.scan_parquet(file, glob=False).filter(wanted).collect().group_by("label", "design", "repeat", "seed")
        for (label, design, repeat, seed), run in runs:
            rows = samples.drop_nulls(f"label_{label}").join(run, on="sample_id", maintain_order="left")
            predictions = rows.select(
                "subject_id",
                "prediction_time",
                boolean_value=pl.col(f"label_{label}") == 1,
                predicted_boolean_value=pl.col("prediction") >= pl.col("threshold").fill_null(0.5),
                predicted_boolean_probability=pl.col("prediction").cast(pl.Float32),
            )
            _write(predictions.to_arrow(), folder / label / file.stem / f"{design}-repeat{repeat}-seed{seed}.parquet")


def _write(table: pa.Table, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, file)
