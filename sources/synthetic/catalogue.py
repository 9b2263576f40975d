"""The tables in lists/: operations, conditions, outcomes, measurements, drugs and file headers."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import polars as pl
import yaml

LISTS = Path(__file__).parent / "lists"

Source = Literal["mimic", "eicu", "vitaldb"]  # whose file formats it can write


@cache
def entries(name: str) -> Any:
    return yaml.safe_load((LISTS / f"{name}.yaml").read_text(encoding="utf-8"))


@cache
def catalogue(name: str) -> pl.DataFrame:
    """A list as a table. A key that an entry leaves out is null."""
    return pl.DataFrame(entries(name), infer_schema_length=None)


def lookup(rows: pl.DataFrame, other: pl.DataFrame, key: str) -> pl.DataFrame:
    """An inner join that keeps the order of `rows`, on which every later random draw depends."""
    return rows.join(other, on=key, maintain_order="left_right")


def each_with(rows: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """Every row with every row of `other`, in order."""
    return rows.join(other, how="cross", maintain_order="left_right")


def stack(*frames: pl.DataFrame) -> pl.DataFrame:
    """Rows of several frames, null in the columns that a frame lacks."""
    return pl.concat(frames, how="diagonal_relaxed")
