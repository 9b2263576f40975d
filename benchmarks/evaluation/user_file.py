"""Read a user's predictions, from CSV or Parquet, into one long table."""

from difflib import get_close_matches
from pathlib import Path

import polars as pl

from periop.errors import PeriopError
from periop.nearest import did_you_mean
from periop.sources.readers.any_file import column_names, read_table
from periop.sources.schema import ColumnType, Table

# A column of predictions, with the label and the class that it predicts
TargetColumns = dict[str, tuple[str, int | None]]

OPTIONAL: dict[str, ColumnType] = {"repeat": "BIGINT", "fold": "BIGINT", "seed": "BIGINT", "threshold": "DOUBLE"}
LONG: dict[str, ColumnType] = {"label": "VARCHAR", "class": "BIGINT", "prediction": "DOUBLE"}
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".pq")


def read_predictions(file: Path, targets: TargetColumns, label: str | None, place: str) -> pl.DataFrame:
    """sample_id, label, class and prediction, then whichever optional columns the file has."""
    if not file.is_file():
        raise PeriopError(f"{place} is not a file. Give a CSV or Parquet file of predictions.")
    if file.suffix.lower() not in SUFFIXES:
        raise PeriopError(f"{place} is not named .csv, .csv.gz or .parquet. Save the predictions in one of these.")
    columns = columns_to_read(column_names(file, Table(columns={"sample_id": "BIGINT"})), targets, place)
    filled = tuple(name for name in ("sample_id", "label", "repeat", "fold", "seed") if name in columns)
    rows = pl.DataFrame(read_table(file, Table(columns=columns, filled=filled)))
    if rows.is_empty():
        raise PeriopError(f"{place} has no rows. Write one for each sample of the test split.")
    if "prediction" not in columns:
        rows = lengthened(rows, targets, place)
    return with_label(rows, label, {name for name, _ in targets.values()}, place)


def columns_to_read(header: list[str], targets: TargetColumns, place: str) -> dict[str, ColumnType]:
    """Other columns are passed over, true labels (label_x) included, unless they seem meant to hold predictions."""
    if "sample_id" not in header:
        raise PeriopError(f"{place}: missing column sample_id. Copy it from the release's samples.parquet.")
    predicted: dict[str, ColumnType] = LONG if "prediction" in header else dict.fromkeys(targets, "DOUBLE")
    known: dict[str, ColumnType] = {"sample_id": "BIGINT", **OPTIONAL, **predicted}
    others = (name for name in header if name not in known and not name.startswith("label_"))
    doubtful = [name for name in others if get_close_matches(name, targets, cutoff=0.8)]
    if doubtful or not set(header) & {"prediction", *targets}:
        fault = f"column {doubtful[0]!r} is unclear" if doubtful else "no column holds predictions"
        raise PeriopError(
            f"{place}: {fault}. Beside sample_id, give either one column named prediction, or a column of predictions "
            f"for any of these: {', '.join(targets)}."
        )
    return {name: kind for name, kind in known.items() if name in header}


def lengthened(rows: pl.DataFrame, targets: TargetColumns, place: str) -> pl.DataFrame:
    given = {column: targets[column] for column in rows.columns if column in targets}
    if "threshold" in rows.columns and len(given) > 1:
        raise PeriopError(f"{place}: one threshold cannot serve several columns. Use label and prediction columns.")
    return pl.concat(
        rows.select(pl.exclude(*given), pl.lit(level, pl.Int64).alias("class"), label=pl.lit(label), prediction=column)
        for column, (label, level) in given.items()
    )


def with_label(rows: pl.DataFrame, label: str | None, labels: set[str], place: str) -> pl.DataFrame:
    held = ", ".join(sorted(labels))
    if "label" not in rows.columns:
        if label is None and len(labels) > 1:
            raise PeriopError(f"{place} does not say which label it predicts. Name one with --label: {held}.")
        rows = rows.with_columns(label=pl.lit(label or min(labels)))
    named = {*rows["label"], *([label] if label else [])}
    if unknown := named - labels:
        hint = did_you_mean(min(unknown), labels)
        raise PeriopError(f"{place}: the release has no label {min(unknown)!r}. {hint}It has: {held}.")
    if label and named != {label}:
        raise PeriopError(f"{place} predicts {min(named - {label})}, but --label says {label}. Leave --label out.")
    return rows if "class" in rows.columns else rows.with_columns(pl.lit(None, pl.Int64).alias("class"))
