"""DuckDB as every step uses it: in memory, offline, within a memory limit, spilling to scratch disk."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection


@contextmanager
def connect(scratch: Path | None = None) -> Iterator[Connection]:
    """Open a private database. What does not fit in PERIOP_MEMORY_LIMIT spills under `scratch`."""
    if scratch:
        scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".spill-", dir=scratch) as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "memory_limit": os.environ.get("PERIOP_MEMORY_LIMIT", "1GiB"),
            "preserve_insertion_order": False,
            "temp_directory": spill,
            "threads": threads(),
        }
        with duckdb.connect(config=config) as db:
            db.execute("SET enable_progress_bar = false")
            yield db


def threads() -> int:
    """PERIOP_THREADS, or up to four cores: each DuckDB thread needs its own share of the memory limit."""
    return int(os.environ.get("PERIOP_THREADS", min(os.cpu_count() or 1, 4)))


def run_sql(db: Connection, file: Path, **variables: object) -> None:
    """Run a SQL file, which reads each variable as `getvariable('name')`."""
    for name, value in variables.items():
        db.execute(f"SET VARIABLE {identifier(name)} = ?", [value])
    db.execute(file.read_text(encoding="utf-8-sig"))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def attach_parquet(db: Connection, name: str, *files: Path) -> None:
    """Make a view over Parquet files, whatever characters their paths hold."""
    # DuckDB reads a path as a glob, and a folder named a=b as a column.
    patterns = ("".join(f"[{c}]" if c in "*?[" else c for c in str(file)) for file in files)
    paths = ", ".join(map(literal, patterns))
    db.execute(f"CREATE OR REPLACE VIEW {identifier(name)} AS FROM read_parquet([{paths}], hive_partitioning = false)")


def write_parquet(db: Connection, query: str, file: Path) -> None:
    db.execute(f"COPY ({query}) TO {literal(file)} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)")


def count_rows(db: Connection, relation: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM {relation}").fetchall()[0][0])
