"""Writing files so that a reader sees the old one or the new one, never a part, and naming things by content."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import yaml
from filelock import FileLock

from periop.private import close_to_others
from periop.steps.watch import stamp

CLOCK_TICK_NS = 2_000_000_000  # of the coarsest file systems: two writes this close can share a timestamp


def lock(target: Path) -> FileLock:
    """A lock on `target` between processes. The system frees it when its holder dies."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(target.with_name(f".{target.name}.lock"), is_singleton=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def written_aside(target: Path) -> Iterator[Path]:
    """Yield a hidden path to write a file or folder at, and rename it to `target` if the block succeeds.

    What is at `target` stays there until then.
    """
    draft, old = (target.with_name(f".{target.name}.{state}") for state in ("draft", "old"))
    with lock(target):
        recover(target)
        remove(draft)  # left by a killed run
        try:
            yield draft
            if target.is_dir() and draft.is_dir():  # a folder cannot be renamed over another
                target.rename(old)
            draft.replace(target)
        finally:
            remove(draft)
            recover(target)


@contextmanager
def handed_over(file: Path) -> Iterator[Path]:
    """As `written_aside`, for one file in a folder of the user's own, where no lock may be left behind."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def recover(target: Path) -> None:
    """Finish or undo the replacement of a folder, whichever leaves a whole one. The caller holds its lock."""
    old = target.with_name(f".{target.name}.old")
    if old.is_dir() and not target.exists():
        old.rename(target)
    remove(old)


def write_text(target: Path, text: str) -> None:
    with written_aside(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def private_folder(folder: Path) -> Path:
    """Create a folder for patient rows. git ignores it, and only its owner and PERIOP_GROUP may enter it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    close_to_others(folder)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


def read_yaml(file: Path) -> dict[Any, Any]:
    """One of the package's own data files."""
    return yaml.load(file.read_bytes(), Loader=yaml.CSafeLoader)


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_settled(file: Path) -> bool:
    """Whether the file is old enough that another write would change its stamp."""
    return time.time_ns() - file.stat().st_ctime_ns > CLOCK_TICK_NS


class Hashed(NamedTuple):
    sha256: str
    stamp: str = ""  # empty if the file was too new for it to be trusted


def hashed(file: Path, known: Hashed | None = None) -> Hashed:
    """The file's hash. It is not read if it is untouched since `known` was taken."""
    if known and known.stamp == stamp(file):
        return known
    before = stamp(file) if is_settled(file) else ""
    return Hashed(sha256(file), before)


def fingerprint(*parts: object, length: int = 16) -> str:
    """A short stable name for any JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]
