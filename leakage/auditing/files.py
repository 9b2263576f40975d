"""The files that audited code reads for itself. Blinding does not reach them, so none may be about patients."""

import gzip
import re
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import fstat
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from periop.leakage.auditing.kernel import KernelWatch
from periop.leakage.auditing.libraries import files_asked_for
from periop.leakage.auditing.memory import is_installed
from periop.leakage.rules import availability
from periop.sources.descriptor import source_folders
from periop.sources.readers.archive import on_disk
from periop.sources.readers.dump import parts, recording_id
from periop.sources.staging import Staged
from periop.warehouse import Connection

SYSTEM = ("/etc", "/proc", "/sys", "/usr/lib", "/usr/share/zoneinfo", "/System")
PROGRAMS = (".py", ".pyc", ".so", ".pyd", ".dll", ".dylib", ".duckdb_extension")
CLOCK_TICK = 0.02  # seconds
OWN_IDS = ("sample_id", "encounter_id", "patient_id", "operation_id")


class FileWatch:
    """Sorts what is read while `watching` into `patient_data`, `kept` from an earlier call, and `lookups`."""

    def __init__(self, staged: Staged, folders: Iterable[Path]) -> None:
        """The system watches the folders of the dump, the staged tables and the releases beside them, and `folders`."""
        self.patient_data: set[Path] = set()
        self.kept: set[Path] = set()
        self.lookups: set[Path] = set()
        self.tables: set[str] = set()
        """The staged tables that were read, whether through the room or not."""
        self._staged = {file.resolve(): name for name, file in staged.files.items()}
        raw = {file: name for name, table in staged.raw.items() for file in parts(table)}
        self._raw = {on_disk(file).resolve(): name if on_disk(file) == file else "all" for file, name in raw.items()}
        self._dictionaries = availability(staged.source).dictionaries
        self._first_call: int | None = None
        time.sleep(CLOCK_TICK)  # or a file written just now would pass for the code's own
        homes = {file.parent for file in (*self._staged, *self._raw)}
        outs = {file.parent.parent.parent for file in self._staged}
        releases = {file.parent for out in outs for file in out.glob("releases/*/*/**/*.parquet")}
        self.kernel = KernelWatch({folder.resolve() for folder in (*homes, *releases, *folders)})

    def imported(self) -> None:
        """What is written from now on is written by a call."""
        time.sleep(CLOCK_TICK)
        self._first_call = _file_clock()

    @contextmanager
    def watching(self, connections: Iterable[Connection], served: Iterable[str] = ()) -> Iterator[None]:
        """`served` names the tables whose staged files the room itself reads."""
        self.kernel.opened()
        start, asked = _file_clock(), set[Path]()
        try:
            with files_asked_for(connections) as asked:
                yield
        finally:
            served = set(served)
            for file in asked | self.kernel.opened():
                if table := self._staged.get(file):
                    self.tables.add(table)
                if table not in served:
                    self._sort(file, start)

    def _sort(self, file: Path, start: int) -> None:
        if table := self._staged.get(file) or self._raw.get(file):
            (self.lookups if table in self._dictionaries else self.patient_data).add(file)
        elif is_software(file) or not file.is_file():
            return
        elif start <= (written := file.stat().st_mtime_ns) <= _file_clock():
            return  # this call's own scratch file
        elif self._first_call and self._first_call <= written < start:
            self.kept.add(file)
        elif file not in self.lookups:
            (self.patient_data if is_about_patients(file) else self.lookups).add(file)


def _file_clock() -> int:
    """The time that a file written now would bear, which lags the system's clock."""
    with tempfile.TemporaryFile() as file:
        return fstat(file.fileno()).st_mtime_ns


def is_software(file: Path) -> bool:
    is_program = file.suffix in PROGRAMS or "__pycache__" in file.parts
    return is_program or is_installed(str(file)) or any(file.is_relative_to(folder) for folder in SYSTEM)


def is_about_patients(file: Path) -> bool:
    """A recording, any part of a release, or a table with a column that identifies a patient, a stay or a sample."""
    if any(recording_id(source, file) is not None for source in source_folders()):
        return True
    if any((folder / "manifest.json").exists() and (folder / "codes.parquet").exists() for folder in file.parents[:2]):
        return True
    ids = {*OWN_IDS}
    for rules in map(availability, source_folders()):
        ids.update(rules.ids, rules.links)
    try:
        return any(column.lower() in ids for column in _columns(file))
    except (OSError, EOFError, zlib.error, pa.ArrowException):
        return False  # the verdict still lists it, as read and not blinded


def _columns(file: Path) -> list[str]:
    with file.open("rb") as stream:
        head = stream.read(1 << 16)
    if head.startswith(b"PAR1"):
        return list(pq.read_schema(file).names)
    if head.startswith(b"ARROW1"):
        with pa.ipc.open_file(file) as reader:
            return list(reader.schema.names)
    if head.startswith(b"\x1f\x8b"):
        with gzip.open(file) as unzipped:
            head = unzipped.read(1 << 16)
    header = head.decode("utf-8-sig", "replace").partition("\n")[0]
    return [name.strip("\"' \r") for name in re.split(r"[,;\t|:{]", header)]
