"""Knowing, without reading it, that a raw file is still the one that was staged."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from periop.errors import PeriopError
from periop.files import fingerprint, lock, sha256, write_text, written_aside

CLOCK_TICK_NS = 2_000_000_000  # of the coarsest file systems: two writes this close can share a timestamp


class Contents(BaseModel):
    """What was found on reading a raw file."""

    sha256: str = ""
    rows: int = 0
    blank_rows: int = 0


class Stamp(BaseModel):
    """What the file system says of a raw file."""

    bytes: int
    identity: str
    settled: bool  # old enough that another write would change `identity`


class Receipt(BaseModel):
    recipe: str
    stamp: Stamp
    contents: Contents
    staged_name: str
    staged_bytes: int


def stage_once(raw: list[Path], recipe: str, folder: Path, name: str, write: Callable[[Path], Contents]) -> Receipt:
    """Have `write` stage the files `raw` into `folder`, unless this recipe has already staged these very bytes there.

    A staged file is named for its input, so a run that still holds an older name fails rather than read newer rows.
    """
    record = folder / f"{name}.json"
    with lock(record):
        stamp = _stamp(raw)
        old = _load(record, recipe)
        if old and old.stamp.settled and old.stamp.identity == stamp.identity:
            return old
        if old and old.stamp.bytes == stamp.bytes and old.contents.sha256 == content_hash(raw):
            receipt = old.model_copy(update={"stamp": stamp})
        else:
            record.unlink(missing_ok=True)
            receipt = _write(recipe, stamp, folder / f"{name}.new", write)
        if _stamp(raw).identity != stamp.identity:
            raise PeriopError(
                f"{raw[0].parent}: {name} changed while it was read. Let the download or copy finish, then run again."
            )
        write_text(record, receipt.model_dump_json())
        return receipt


def _write(recipe: str, stamp: Stamp, new: Path, write: Callable[[Path], Contents]) -> Receipt:
    for outdated in new.parent.glob(f"{new.stem}.*.parquet"):
        outdated.unlink()
    with written_aside(new) as draft:
        contents = write(draft)
    staged = new.replace(new.with_suffix(f".{fingerprint(recipe, contents.sha256)}.parquet"))
    size = staged.stat().st_size
    return Receipt(recipe=recipe, stamp=stamp, contents=contents, staged_name=staged.name, staged_bytes=size)


def content_hash(files: list[Path]) -> str:
    hashes = []
    for file in files:
        with reading(file):
            hashes.append(sha256(file))
    return combined_hash(hashes)


def combined_hash(hashes: list[str]) -> str:
    """One file's SHA-256, or the SHA-256 of several files' hashes."""
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


@contextmanager
def reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PeriopError(f"{file} cannot be read: {error.strerror}. Check the file and its disk.") from error


def _stamp(files: list[Path]) -> Stamp:
    stats = {}
    for file in files:
        with reading(file):
            stats[str(file)] = file.stat()
    return Stamp(
        bytes=sum(stat.st_size for stat in stats.values()),
        identity=fingerprint({file: (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for file, s in stats.items()}),
        settled=all(time.time_ns() - stat.st_ctime_ns > CLOCK_TICK_NS for stat in stats.values()),
    )


def _load(record: Path, recipe: str) -> Receipt | None:
    """The receipt, if it is for this recipe and its staged file is whole."""
    try:
        receipt = Receipt.model_validate_json(record.read_bytes())
        staged_bytes = record.with_name(receipt.staged_name).stat().st_size
    except (FileNotFoundError, ValidationError):
        return None
    return receipt if (receipt.recipe, receipt.staged_bytes) == (recipe, staged_bytes) else None
