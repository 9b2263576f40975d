"""From a raw dump to typed Parquet, one file per table, reused while the input is unchanged."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Event

from pydantic import BaseModel, ConfigDict

from periop.files import fingerprint, private_folder
from periop.sources.descriptor import Recordings, describe
from periop.sources.readers.dump import SYNTHETIC_MARKER, Dump, find_dump, only_copy, parts
from periop.sources.readers.receipts import Contents, Receipt, stage_once
from periop.sources.schema import Table, tables
from periop.steps.step import Step
from periop.waiting import as_finished
from periop.warehouse import Connection, attach_parquet, identifier, threads

SPREADSHEET_ROWS = 2**20 - 1  # below the header


class InputFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    bytes: int
    sha256: str


class Staged(BaseModel):
    """A staged dump. Apart from `files` and `raw` it holds no path, so it can go into a manifest."""

    model_config = ConfigDict(frozen=True)

    source: str
    synthetic: bool
    fingerprint: str  # of the input's bytes and of how they were read
    files: dict[str, Path]
    rows: dict[str, int]
    absent: list[str]
    inputs: dict[str, InputFile]
    notes: list[str]
    choices: list[str] = []  # how the user said to read it: notes that are part of a release's version
    raw: dict[str, Path] = {}  # where the dump keeps each table

    def attach(self, db: Connection) -> None:
        """Make a view of every declared table. That of an absent table is typed and empty."""
        for name, table in tables(self.source).items():
            if name in self.files:
                attach_parquet(db, name, self.files[name])
            else:
                columns = ", ".join(f"NULL::{kind} AS {identifier(column)}" for column, kind in table.columns.items())
                db.execute(f"CREATE OR REPLACE VIEW {identifier(name)} AS SELECT {columns} WHERE false")


def stage(source: str, folder: Path, staging_root: Path, recordings: bool = False) -> Staged:
    """Stage the dump in `folder`, which is only read. The source's recordings are included if `recordings` is set."""
    if describe(source).opener:
        from periop.sources.mapping.stage import stage_mapped

        return stage_mapped(source, Path(folder), Path(staging_root))
    dump = find_dump(source, Path(folder))
    home = private_folder(Path(staging_root).resolve()) / f"{source}-{fingerprint(str(dump.folder))}"
    receipts = _stage_tables(source, dump, home)
    names = {name: path.name for name, path in dump.tables.items()}
    recorded = describe(source).recordings
    if recordings and recorded and dump.recordings:
        receipts[recorded.table] = _stage_recordings(dump, recorded, tables(source)[recorded.table], home)
        names[recorded.table] = f"{len(dump.recordings):,} {recorded.suffix} files"
    wanted = [name for name in tables(source) if recordings or not recorded or name != recorded.table]
    receipts = {name: receipts[name] for name in wanted if name in receipts}
    notes = [note for name in wanted if (note := _note(name, receipts.get(name), recorded))]
    if (
        recorded
        and recorded.table in receipts
        and len(dump.recordings) < (cases := receipts[recorded.per].contents.rows)
    ):
        notes.append(f"The dump has {len(dump.recordings):,} recordings for {cases:,} cases.")
    return Staged(
        source=source,
        synthetic=dump.synthetic,
        fingerprint=fingerprint(source, dump.synthetic, [receipt.staged_name for receipt in receipts.values()]),
        files={name: home / receipt.staged_name for name, receipt in receipts.items()},
        rows={name: receipt.contents.rows for name, receipt in receipts.items()},
        absent=[name for name in tables(source) if name not in receipts],
        inputs={
            name: InputFile(name=names[name], bytes=receipt.stamp.bytes, sha256=receipt.contents.sha256)
            for name, receipt in receipts.items()
        },
        notes=notes,
        raw=dump.tables,
    )


def is_synthetic(source: str, folder: Path) -> bool:
    if describe(source).opener:
        return (folder.expanduser() / SYNTHETIC_MARKER).exists()
    return find_dump(source, folder).synthetic


def stage_file(raw: Path, name: str, table: Table, home: Path) -> Receipt:
    """One table that no source declares."""
    return _stage_table(raw, name, table, home, Event())


def _stage_tables(source: str, dump: Dump, home: Path) -> dict[str, Receipt]:
    """The largest table starts first, as it ends last. The rest go from small to large, so that faults show early."""
    by_size = sorted(dump.tables, key=lambda name: _size(dump.tables[name]))
    stop = Event()
    with ThreadPoolExecutor(threads()) as pool:
        jobs = {
            pool.submit(_stage_table, dump.tables[name], name, tables(source)[name], home, stop): name
            for name in by_size[-1:] + by_size[:-1]
        }
        try:
            return {jobs[job]: job.result() for job in as_finished(jobs)}
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _stage_table(raw: Path, name: str, table: Table, home: Path, stop: Event) -> Receipt:
    def write(target: Path) -> Contents:
        from periop.sources.readers.table_writer import copy_table  # an unchanged dump need not load PyArrow

        return copy_table(raw, table, target, stop)

    return stage_once(parts(raw), _step(name, table, home, "table_writer:copy_table"), write)


def _stage_recordings(dump: Dump, recorded: Recordings, table: Table, home: Path) -> Receipt:
    files = {case: only_copy(f"the recording of case {case}", paths) for case, paths in sorted(dump.recordings.items())}
    step = _step(recorded.table, table, home, "recording_writer:copy_recordings", recorded.reader)

    def write(target: Path) -> Contents:
        from periop.sources.readers.recording_writer import copy_recordings

        return copy_recordings(files, recorded.reader, table, step.key, target)

    # A file's name is part of the input here: it says whose recording this is.
    named = replace(step, inputs={**step.inputs, "which cases have a recording": list(files)})
    return stage_once(list(files.values()), named, write)


def _step(name: str, table: Table, home: Path, reader: str, *own_code: str) -> Step:
    code, inputs = (
        [f"periop.sources.readers.{reader}", *own_code],
        {"the table's declaration": table.model_dump(mode="json")},
    )
    return Step(f"staged/{name}", home / f"{name}.json", code, inputs, given=["periop.sources.schema:tables"])


def _size(table: Path) -> int:
    return sum(file.stat().st_size for file in parts(table) if file.exists())


def _note(name: str, receipt: Receipt | None, recorded: Recordings | None) -> str | None:
    if receipt is None and recorded and name == recorded.table:
        return f"The dump has no {recorded.suffix} recordings, so every intraoperative track is missing."
    if receipt is None:
        return f"The dump has no {name}, so what comes from that table is missing."
    if not receipt.contents.rows:
        return f"{name} has no rows."
    if receipt.contents.rows + receipt.contents.blank_rows == SPREADSHEET_ROWS:
        return f"{name} has exactly as many rows as a spreadsheet holds, so one has probably cut it short."
    if receipt.contents.blank_rows:
        return f"{name}: {receipt.contents.blank_rows:,} blank rows were skipped."
    return None
