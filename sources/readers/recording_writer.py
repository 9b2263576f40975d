"""Staging many recordings as one table. Each case's summary is kept, so an interrupted run resumes."""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from threading import Event

import pyarrow as pa
from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import track

from periop.files import fingerprint
from periop.sources.readers.archive import as_file, hash_of, size_of
from periop.sources.readers.receipts import Contents, combined_hash
from periop.sources.readers.table_writer import write_rows
from periop.sources.schema import Table
from periop.warehouse import threads

BYTES_PER_WORKER = 8 << 20  # less than this is read before another process has started


def copy_recordings(files: dict[int, Path], reader: str, table: Table, recipe: str, target: Path) -> Contents:
    summaries = target.parent / "recordings"
    summaries.mkdir(exist_ok=True)
    workers = min(threads(), 1 + sum(map(size_of, files.values())) // BYTES_PER_WORKER)
    cases = Parallel(workers, return_as="generator")(
        delayed(_summarise_once)(file, timeline, reader, recipe, summaries) for timeline, file in files.items()
    )
    console = Console(stderr=True)
    quiet = workers == 1 or not console.is_terminal
    done = list(track(cases, "Reading recordings", len(files), console=console, transient=True, disable=quiet))
    kept = [summary for _, summary in done]
    for outdated in set(summaries.iterdir()) - set(kept):
        outdated.unlink()
    rows = write_rows(_read_back(kept), table, target, Event())
    hashes = [digest for digest, _ in done]
    return Contents(sha256=combined_hash(hashes), part_hashes=hashes, rows=rows)


def _summarise_once(file: Path, timeline: int, reader: str, recipe: str, folder: Path) -> tuple[str, Path]:
    digest = hash_of(file)
    summary = folder / f"{fingerprint(recipe, timeline, digest)}.arrow"
    if not _is_whole(summary):
        with as_file(file, folder.parent) as recording:
            rows = resolve_name(reader)(recording, timeline)  # only now, as a reader may be slow to import
        draft = summary.with_suffix(".draft")  # the whole table is locked, so a lock per case would add nothing
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with draft.open("wb") as stream, pa.ipc.new_stream(stream, rows.schema, options=options) as writer:
            writer.write_table(rows)
        draft.replace(summary)
    return digest, summary


def _is_whole(summary: Path) -> bool:
    try:
        next(_read_back([summary])).validate(full=True)
    except (pa.ArrowException, OSError):
        return False
    return True


def _read_back(summaries: list[Path]) -> Iterator[pa.Table]:
    return (pa.ipc.open_stream(summary.read_bytes()).read_all() for summary in summaries)
