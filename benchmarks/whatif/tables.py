"""Where the experiments' tables go, for the report to find."""

from pathlib import Path

import polars as pl

from periop.benchmarks.layout import scores_folder
from periop.benchmarks.release import Release
from periop.files import written_aside


def write_table(release: Release, out: Path, name: str, rows: pl.DataFrame, title: str, caption: str) -> Path:
    file = scores_folder(out, release) / "tables" / f"{name}.parquet"
    with written_aside(file) as draft:
        rows.fill_nan(None).write_parquet(draft, metadata={"title": title, "caption": caption})
    return file
