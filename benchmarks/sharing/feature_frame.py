"""New patients from a table of features: a Polars or pandas frame, or a CSV or Parquet file."""

from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from periop.benchmarks.sharing.card import ModelCard
from periop.benchmarks.sharing.patients import FOUND, NewPatients, with_blanks
from periop.errors import PeriopError, say
from periop.features.inputs import Inputs
from periop.nearest import nearest
from periop.sources.readers.any_file import column_names, read_table
from periop.sources.readers.bad_rows import BadRow, summary_of
from periop.sources.readers.cells import column_positions, typed_rows
from periop.sources.readers.notation import Notation
from periop.sources.schema import ColumnType, Table
from periop.steps.step import in_words

USUAL_IDS = ("id", "patient_id", "operation_id", "sample_id", "subject_id", "encounter_id")
NO_EVENTS = {"sample_id": int, "time": pl.Datetime, "available_at": pl.Datetime, "code": str, "value": float}


def from_features(data: Any, card: ModelCard, id_column: str | None) -> NewPatients:
    """A feature that has no column is null."""
    if card.of_kind("event"):
        raise PeriopError(f"{card.model} reads events, which a table of features lacks. Give a folder of plain tables.")
    ids, values = read_features(data, card, id_column)
    samples = pl.select(sample_id=pl.int_range(values.height), prediction_time=pl.lit(None, pl.Datetime))
    features = with_blanks(samples.select("sample_id").hstack(values), card)
    inputs = Inputs(samples, features, pl.LazyFrame(schema=NO_EVENTS), pl.DataFrame(schema={"code": str}))
    ids = ids if ids.width else samples.select(row=pl.col("sample_id") + 1)
    return NewPatients(ids, inputs, pl.DataFrame(schema=FOUND))


def read_features(data: Any, card: ModelCard, id_column: str | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The id columns, and the columns that are the model's inputs. A file's ids are text, so that 007 stays 007."""
    kinds: dict[str, ColumnType] = {
        each.name: "DOUBLE" if each.kind == "number" else "VARCHAR" for each in card.of_kind("number", "category")
    }
    wanted = [id_column.strip().lower()] if id_column else USUAL_IDS
    if isinstance(data, Path):
        if not data.is_file():
            raise PeriopError(f"There is no {data}. Name a folder of plain tables, or a CSV or Parquet file.")
        place, header = str(data), column_names(data, Table(columns=kinds))
        own = [name for name in wanted if name in header]
        columns = _present(kinds, header, own, place, card)
        text: dict[str, ColumnType] = dict.fromkeys(own, "VARCHAR")
        rows = pl.DataFrame(read_table(data, Table(columns=text | columns, filled=tuple(own[:1]))))
        ids = rows.select(own)
    else:
        place, (frame, index) = "The frame", _as_arrow(data)
        header = [name.strip().lower() for name in frame.column_names]
        own = [name for name in wanted if name in header] or ([] if id_column else index)
        columns = _present(kinds, header, own, place, card)
        rows = _typed(frame, Table(columns=columns), place)
        ids = pl.DataFrame(frame.select([header.index(name) for name in own]))
    if id_column and not own:
        raise PeriopError(f"{place} has no column {id_column}. Add it, or name one of: {', '.join(header)}.")
    if rows.is_empty():
        raise PeriopError(f"{place} has no rows. Give one for each patient.")
    return ids.rename({"__index_level_0__": "index"}, strict=False), rows.select(*columns).cast({pl.Categorical: str})


def _present(
    kinds: dict[str, ColumnType], header: list[str], ids: list[str], place: str, card: ModelCard
) -> dict[str, ColumnType]:
    used = [each.name for each in card.inputs if each.used]
    if not set(used) & set(header):
        raise PeriopError(
            f"{place} has no column that {card.model} reads, such as {', '.join(used[:3])}. Use the names on its card. "
            "For plain tables, name their folder."
        )
    absent = [name for name in used if name not in header]
    if absent and (unread := [name for name in header if name not in (*kinds, *ids)]):
        close = {name: found for name in unread if (found := nearest(name, absent))}
        named = [*(f"{name} (is it {meant}?)" for name, meant in close.items()), *sorted({*unread} - {*close})]
        say(f"{place} has columns that are not read: {in_words(named)}.")
    return {name: kind for name, kind in kinds.items() if name in header}


def _as_arrow(data: Any) -> tuple[pa.Table, list[str]]:
    """With the columns that hold a pandas index, unless it only counts the rows."""
    if isinstance(data, pl.DataFrame):
        return data.to_arrow(compat_level=pl.CompatLevel.oldest()), []
    try:
        frame = pa.table(data)
    except (TypeError, ValueError) as error:
        raise PeriopError(
            f"This {type(data).__name__} cannot be read as a table ({error}). Give a Polars or pandas frame with one "
            "type in each column, a CSV or Parquet file, or a folder of plain tables."
        ) from error
    index = (frame.schema.pandas_metadata or {}).get("index_columns", [])
    return frame, [name.strip().lower() for name in index if isinstance(name, str)]


def _typed(frame: pa.Table, table: Table, place: str) -> pl.DataFrame:
    """By the rules for a Parquet file."""
    raw = frame.select(column_positions(frame.column_names, table, place))
    rows, bad = typed_rows(raw, Notation(table, lambda: iter([raw]), may_have_decimal_commas=False))
    if bad:
        raise PeriopError(summary_of([BadRow(place, f"row {cell.row + 1}", *cell[1:]) for cell in bad]))
    return pl.DataFrame(rows)
