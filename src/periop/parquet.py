"""Telling a damaged Parquet file of periop's own from a whole one, before anything trips over it."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from periop.errors import PeriopError


def readable(file: Path, columns: Sequence[str] = ()) -> Path:
    """The file, once it is known to be whole Parquet with these columns."""
    if cause := damage(file, columns):
        raise PeriopError(f"{file} cannot be read: {cause}. Delete it, then run the command that made it again.")
    return file


def damage(file: Path, columns: Sequence[str] = ()) -> str | None:
    try:
        rows = pl.scan_parquet(file, glob=False)
        if missing := [name for name in columns if name not in rows.collect_schema()]:
            return f"it has no column {missing[0]}"
        rows.select(pl.all().hash().max()).collect(engine="streaming")  # decodes every page
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        return f"it is not whole Parquet ({str(error).splitlines()[0]})"
    return None
