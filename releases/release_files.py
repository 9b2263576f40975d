"""A release's Parquet files, as DuckDB writes and reads them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq

from periop.releases.content_hash import content_hash
from periop.releases.manifest import OutputFile
from periop.warehouse import Connection, attach_parquet, identifier, literal, threads, write_parquet


def write_by_split(db: Connection, query: str, order: str, files: dict[str, Path]) -> None:
    """Write each split's rows of `query`, going by `samples.split`. `order` must leave no ties between unlike rows."""
    for split, file in files.items():
        file.parent.mkdir(exist_ok=True)
        members = f"SELECT sample_id FROM samples WHERE split = {literal(split)}"
        write_parquet(db, f"FROM ({query}) WHERE sample_id IN ({members}) ORDER BY {order}", file)


def attach_release(db: Connection, folder: Path) -> None:
    """Make the views `samples` (with `split`), `outcomes`, `visible_events`, `features`, `folds` and `codes`."""
    splits = sorted(file.parent for file in folder.glob("*/samples.parquet"))
    for view, table in {"outcomes": "outcomes", "visible_events": "events", "features": "features"}.items():
        attach_parquet(db, view, *(split / f"{table}.parquet" for split in splits))
    for table in ("folds", "codes"):
        attach_parquet(db, table, folder / f"{table}.parquet")
    parts = []
    for split in splits:
        attach_parquet(db, f"{split.name}_samples", split / "samples.parquet")
        parts.append(f"SELECT *, {literal(split.name)} AS split FROM {identifier(f'{split.name}_samples')}")
    db.execute(f"CREATE VIEW samples AS {' UNION ALL '.join(parts)}")


def hash_outputs(folder: Path) -> dict[str, OutputFile]:
    files = sorted(folder.rglob("*.parquet"))
    with ThreadPoolExecutor(threads()) as pool:
        return dict(
            zip((file.relative_to(folder).as_posix() for file in files), pool.map(hash_output, files), strict=True)
        )


def hash_output(file: Path) -> OutputFile:
    return OutputFile(rows=pq.read_metadata(file).num_rows, content_sha256=content_hash(file))
