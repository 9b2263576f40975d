"""A Parquet table that is made again only when what it was made from changes."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from periop.files import lock, written_aside


def kept_table(file: Path, key: str, make: Callable[[], tuple[pl.DataFrame, dict[str, str]]]) -> Path:
    """Write the rows and metadata that `make` returns, unless `file` was written under this `key`."""
    with lock(file):
        if not file.is_file() or pl.read_parquet_metadata(file).get("fingerprint") != key:
            table, about = make()
            with written_aside(file) as draft:
                table.write_parquet(draft, metadata={**about, "fingerprint": key})
    return file
