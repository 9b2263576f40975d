"""Finding the tables and recordings in a dump, however its folders are nested."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from periop.errors import PeriopError
from periop.sources.descriptor import describe, title_of
from periop.sources.schema import tables

SYNTHETIC_MARKER = "SYNTHETIC.json"
MAX_DEPTH = 6  # wget leaves the tables at physionet.org/files/mimiciv/3.1/hosp
TABLE_FILE = re.compile(r"(\w+)\.(?:csv|csv\.gz|parquet|pq)")


@dataclass(frozen=True)
class Dump:
    folder: Path
    tables: dict[str, Path]  # a file, or a folder of Parquet parts
    recordings: dict[int, list[Path]]  # by timeline
    synthetic: bool


def find_dump(source: str, folder: Path) -> Dump:
    """Locate each declared table under `folder`, refusing a dump that lacks a required one or holds one twice."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        cause = (
            "is a file, not a folder. Unpack it if it is an archive, and give"
            if folder.exists()
            else "does not exist. Give"
        )
        raise PeriopError(f"{folder} {cause} the folder that holds the {title_of(source)} tables.")
    recorded = describe(source).recordings
    declared = {name for name in tables(source) if not recorded or name != recorded.table}
    candidates, recordings = defaultdict(list), defaultdict(list)
    for path in _walk(folder, MAX_DEPTH, set()):
        if (name := _table_name(path)) in declared:
            candidates[name].append(path)
        elif (timeline := recording_id(source, path)) is not None:
            recordings[timeline].append(path)
    _require_tables(source, folder, set(candidates))
    found = {name: only_copy(f"table {name}", paths) for name, paths in candidates.items()}
    holders = {parent for path in found.values() for parent in path.parents if parent.is_relative_to(folder)}
    return Dump(folder, found, dict(recordings), any((holder / SYNTHETIC_MARKER).exists() for holder in holders))


def recording_id(source: str, file: Path) -> int | None:
    """The timeline that a file is named for, if it is one of the source's recordings."""
    recorded = describe(source).recordings
    is_recording = recorded and file.suffix.lower() == recorded.suffix and re.fullmatch("[0-9]{1,9}", file.stem)
    return int(file.stem) if is_recording else None


def only_copy(what: str, paths: list[Path]) -> Path:
    if len(paths) > 1 and len({path.resolve() for path in paths}) > 1:
        raise PeriopError(
            f"Found {what} more than once: {' and '.join(map(str, paths))}. They may differ, so periop will not "
            "choose. Move all but one away, or give a folder that holds (or links to) just one."
        )
    return paths[0]


def parts(table: Path) -> list[Path]:
    """The files that hold a table: itself, or the parts that Spark, Dask or DuckDB wrote into a folder."""
    if not table.is_dir():
        return [table]
    files = (file for file in table.rglob("*") if file.suffix in (".parquet", ".pq") and file.is_file())
    return sorted(file for file in files if not any(p.startswith((".", "_")) for p in file.relative_to(table).parts))


def _table_name(path: Path) -> str | None:
    match = TABLE_FILE.fullmatch(path.name.lower())
    return match[1] if match else None


def _walk(folder: Path, depth: int, seen: set[Path]) -> Iterator[Path]:
    """Files, and folders named like a Parquet file. Follows links, but enters no folder twice."""
    seen.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except PermissionError as error:
        raise PeriopError(f"{folder}: permission denied. Make it readable, or give a folder without it.") from error
    for path in entries:
        if path.name.startswith(".") or path.name in ("__MACOSX", "lost+found", "System Volume Information"):
            continue
        if not path.is_dir() or (path.suffix.lower() == ".parquet" and parts(path)):
            yield path
        elif depth and path.resolve() not in seen:
            yield from _walk(path, depth - 1, seen)


def _require_tables(source: str, folder: Path, found: set[str]) -> None:
    missing = [name for name, table in tables(source).items() if table.required and name not in found]
    if missing:
        raise PeriopError(
            f"{folder}: missing {title_of(source)} table{'s' * (len(missing) > 1)} {', '.join(missing)}. "
            f"Looked for {missing[0]}.csv.gz, {missing[0]}.csv and {missing[0]}.parquet in this folder and those "
            "below it. Give the folder that holds the whole download, or download what is missing."
        )
