"""A Parquet table that is made again only when what it was made from changes."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from periop.benchmarks.evaluation.stored import place_for
from periop.files import written_aside
from periop.steps.step import Step


def kept_table(
    step: Step, file: Path, make: Callable[[], tuple[pl.DataFrame, dict[str, str]]], profile: str = ""
) -> Path:
    """Write the rows and metadata that `make` returns. With a profile, they do not displace a fuller one's."""

    def write() -> list[Path]:
        table, about = make()
        with written_aside(place := place_for(file, profile) if profile else file) as draft:
            table.write_parquet(draft, metadata=about)
        return [place]

    return step.once(write)[0]
