"""Reading a zip archive in place. Its files go by paths that run through it, such as `mimic.zip/hosp/omr.csv.gz`."""

import hashlib
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast
from zipfile import BadZipFile, ZipFile

from periop.errors import PeriopError
from periop.steps.watch import stamp


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def on_disk(path: Path) -> Path:
    """The archive that holds `path`, or else `path`."""
    return next(filter(is_archive, path.parents), path)


def members(folder: Path) -> list[Path]:
    """Every file below an archive, or below a folder in one."""
    archive = on_disk(folder)
    return sorted(file for file in _sizes(archive, stamp(archive)) if folder in file.parents)


@contextmanager
def opened(file: Path) -> Iterator[BufferedIOBase]:
    if (archive := on_disk(file)) == file:
        with file.open("rb") as stream:
            yield stream
    else:
        with _unzipping(archive) as zipped, zipped.open(file.relative_to(archive).as_posix()) as member:
            yield cast(BufferedIOBase, member)


@contextmanager
def as_file(file: Path, scratch: Path) -> Iterator[Path]:
    """For a library that opens files by name."""
    if on_disk(file) == file:
        yield file
    else:
        with TemporaryDirectory(dir=scratch) as folder:
            with opened(file) as stream, (copy := Path(folder, file.name)).open("wb") as target:
                shutil.copyfileobj(stream, target)
            yield copy


def size_of(file: Path) -> int:
    archive = on_disk(file)
    return file.stat().st_size if archive == file else _sizes(archive, stamp(archive))[file]


def hash_of(file: Path) -> str:
    with reading(file), opened(file) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PeriopError(f"{file} cannot be read: {error.strerror}. Check the file and its disk.") from error


@lru_cache(maxsize=4)
def _sizes(archive: Path, version: str) -> dict[Path, int]:
    """Kept while the archive is unchanged, as it is asked for each of thousands of recordings."""
    with reading(archive), _unzipping(archive) as zipped:
        return {archive / member.filename: member.file_size for member in zipped.infolist() if not member.is_dir()}


@contextmanager
def _unzipping(archive: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(archive) as zipped:
            yield zipped
    except (BadZipFile, zlib.error) as error:
        raise PeriopError(f"{archive}: truncated, corrupt or not zip ({error}). Download it again.") from error
    except (RuntimeError, KeyError) as error:  # a password, or an unusual compression or file name
        raise PeriopError(f"{archive} cannot be read in place ({error}). Unpack it, and give the folder.") from error
