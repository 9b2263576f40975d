"""Finding the tables and recordings in a dump, however its folders are nested."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from periop.errors import PeriopError
from periop.sources.descriptor import describe, title_of
from periop.sources.editions import publication
from periop.sources.readers.archive import is_archive, members, on_disk
from periop.sources.schema import tables

SYNTHETIC_MARKER = "SYNTHETIC.json"
MAX_DEPTH = 6  # wget leaves the tables at physionet.org/files/mimiciv/3.1/hosp
CHECKSUMS = "SHA256SUMS.txt"
TABLE_FILE = re.compile(r"(\w+?)(?:[-_.]?\*)?\.(?:csv|csv\.gz|parquet|pq)")
SHARD_NUMBER = re.compile(r"(?<!\d)\d{12}(?=\.)")  # as BigQuery writes it in place of a *
DATA_FILE = re.compile(
    r"\.(csv|tsv|txt|parquet|pq|xlsx?|jsonl?|avro|orc|feather|arrow|sas7bdat|dta|rds|gz|zip|bz2|xz|zst|7z)\b|\d{12}$"
)
CLUTTER = ("__MACOSX", "lost+found", "System Volume Information")


@dataclass(frozen=True)
class Dump:
    folder: Path  # or a zip archive
    tables: dict[str, Path]  # a file, a folder of Parquet parts, or shards with a * for their number
    recordings: dict[int, list[Path]]  # by timeline
    synthetic: bool
    twins: dict[str, list[Path]] = field(default_factory=dict)  # a table's other CSV files, which must hold the same
    unread: dict[Path, str] = field(default_factory=dict)  # files that look like a table, and which
    checksums: list[Path] = field(default_factory=list)


def find_dump(source: str, folder: Path) -> Dump:
    """Locate each declared table under `folder`, refusing a dump that lacks a required one or holds one twice."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir() and not is_archive(folder):
        cause = (
            "is no folder or zip file. Unpack it if it is an archive, and give"
            if folder.exists()
            else "does not exist. Give"
        )
        raise PeriopError(f"{folder} {cause} the folder that holds the {title_of(source)} tables.")
    recorded = describe(source).recordings
    declared = {name for name in tables(source) if not recorded or name != recorded.table}
    files = list(_walk(folder, MAX_DEPTH, set())) if folder.is_dir() else _unzipped(folder)
    candidates, recordings, unread = defaultdict(list), defaultdict(list), {}
    for path in dict.fromkeys(map(with_its_shards, files)):
        if (name := table_name(path)) in declared:
            candidates[name].append(path)
        elif (timeline := recording_id(source, path)) is not None:
            recordings[timeline].append(path)
        elif name not in publication(source).other_tables and (like := _looks_like(path, declared, folder)):
            unread[path] = like
    _require_tables(source, folder, set(candidates), unread)
    copies = {name: _copies(name, paths) for name, paths in candidates.items()}
    found = {name: paths[0] for name, paths in copies.items()}
    holders = {parent for path in found.values() for parent in path.parents if parent.is_relative_to(folder)}
    beside = [file for file in files if file.parent in holders]
    return Dump(
        folder,
        found,
        dict(recordings),
        synthetic=any(file.name == SYNTHETIC_MARKER for file in beside),
        twins={name: paths[1:] for name, paths in copies.items() if paths[1:]},
        unread=unread,
        checksums=[file for file in beside if file.name == CHECKSUMS],
    )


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
    """The files that hold a table: itself, its shards, or the parts that Spark, Dask or DuckDB wrote into a folder."""
    is_zipped = on_disk(table) != table
    if "*" in table.name and not table.exists():
        beside = members(table.parent) if is_zipped else table.parent.iterdir()
        return _in_sequence(table, sorted(file for file in beside if with_its_shards(file) == table))
    below = members(table) if is_zipped else [file for file in table.rglob("*") if file.is_file()]
    files = (file for file in below if file.suffix in (".parquet", ".pq"))
    return sorted(f for f in files if not any(p.startswith((".", "_")) for p in f.relative_to(table).parts)) or [table]


def with_its_shards(file: Path) -> Path:
    return file.with_name(SHARD_NUMBER.sub("*", file.name))


def table_name(path: Path) -> str | None:
    match = TABLE_FILE.fullmatch(path.name.lower())
    return match[1] if match else None


def _in_sequence(table: Path, shards: list[Path]) -> list[Path]:
    for number, shard in enumerate(shards or [table]):
        if shard.name != (expected := table.name.replace("*", f"{number:012}")):
            raise PeriopError(f"{table.with_name(expected)} is missing. Copy every shard of the table into its folder.")
    return shards


def _copies(name: str, paths: list[Path]) -> list[Path]:
    """The gzipped one comes first, as that is the one that a published checksum is for."""
    if not all(".csv" in path.name.lower() and "*" not in path.name for path in paths):
        return [only_copy(f"table {name}", paths)]
    distinct = {path.resolve(): path for path in reversed(paths)}.values()
    return sorted(distinct, key=lambda path: (path.suffix.lower() != ".gz", path))


def _looks_like(file: Path, declared: set[str], folder: Path) -> str | None:
    """The table whose name a data file, or the folder around it, has among its words."""
    if not DATA_FILE.search(name := file.name.lower()):
        return None
    around = {part.lower().partition(".")[0] for part in file.relative_to(folder).parent.parts}
    named = (each for each in declared if each in around or re.search(f"(?<![a-z]){each}(?![a-z])", name))
    return max(sorted(named), key=len, default=None)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _unzipped(archive: Path) -> list[Path]:
    """What `_walk` would find in the unpacked archive."""
    files = (file.relative_to(archive) for file in members(archive))
    kept = (file for file in files if not any(map(_is_clutter, file.parts)))
    return [archive / next((up for up in file.parents if up.suffix.lower() == ".parquet"), file) for file in kept]


def _walk(folder: Path, depth: int, seen: set[Path]) -> Iterator[Path]:
    """Files, and folders named like a Parquet file. Follows links, but enters no folder twice."""
    seen.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except PermissionError as error:
        raise PeriopError(f"{folder}: permission denied. Make it readable, or give a folder without it.") from error
    for path in entries:
        if _is_clutter(path.name):
            continue
        if not path.is_dir() or (path.suffix.lower() == ".parquet" and parts(path) != [path]):
            yield path
        elif depth and path.resolve() not in seen:
            yield from _walk(path, depth - 1, seen)


def _require_tables(source: str, folder: Path, found: set[str], unread: dict[Path, str]) -> None:
    missing = [name for name, table in tables(source).items() if table.required and name not in found]
    if missing:
        raise PeriopError(
            f"{folder}: missing {title_of(source)} table{'s' * (len(missing) > 1)} {', '.join(missing)}. "
            f"Looked for {missing[0]}.csv.gz, {missing[0]}.csv and {missing[0]}.parquet in this folder and those "
            "below it. Give the folder or zip file that holds the whole download, or download what is missing."
            + "".join(f" {file} is not named so." for file in [f for f in unread if unread[f] in missing][:3])
        )
