"""Writing files so that a reader sees the old one or the new one, never a part, and naming things by content."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock

PACKAGE = Path(__file__).parent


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

    A file replaces the old one. A folder is named for its content, so one that is already there stays.
    """
    draft = target.with_name(f".{target.name}.draft")
    with lock(target):
        remove(draft)  # left by a killed run
        try:
            yield draft
            if not target.is_dir():
                draft.replace(target)
        finally:
            remove(draft)


def write_text(target: Path, text: str) -> None:
    with written_aside(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def private_folder(folder: Path) -> Path:
    """Create a folder that git ignores, as it will hold patient rows."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


def read_yaml(file: Path) -> dict[Any, Any]:
    """One of the package's own data files."""
    return yaml.load(file.read_bytes(), Loader=yaml.CSafeLoader)


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(*parts: object, length: int = 16) -> str:
    """A short stable name for any JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]


@cache
def code_fingerprint(*folders: str) -> str:
    """Changes with any Python, SQL or data file in these folders of the package, or in its shared modules."""
    files = [*PACKAGE.glob("*.py"), *(file for folder in folders for file in (PACKAGE / folder).rglob("*"))]
    kept = (file for file in files if file.is_file() and "__pycache__" not in file.parts)
    return fingerprint({file.relative_to(PACKAGE).as_posix(): sha256(file) for file in kept})
