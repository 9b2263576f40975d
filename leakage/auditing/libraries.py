"""The files that Python, DuckDB, Polars and PyArrow are asked to read, in any folder and on any system."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch
from uuid import uuid4

import duckdb

from periop.reads import files_read
from periop.warehouse import Connection

NATIVE_READERS = ("polars", "pyarrow", "pandas")

_connect, _expanduser = duckdb.connect, os.path.expanduser


@dataclass
class _Heard:
    stack: ExitStack
    opened: set[Path] = field(default_factory=set)
    patterns: set[Path] = field(default_factory=set)
    logs: list[set[Path]] = field(default_factory=list)

    def watch(self, db: Connection) -> None:
        with suppress(duckdb.Error):  # it is closed, or its settings are locked
            self.logs.append(self.stack.enter_context(_until_closed(db)))


_listening: list[_Heard] = []


@contextmanager
def files_asked_for(connections: Iterable[Connection]) -> Iterator[set[Path]]:
    """Yield a set that holds them once the block ends. In-memory databases opened in the block are watched too."""
    _listen_to_python()
    files: set[Path] = set()
    heard = _Heard(ExitStack())
    try:
        with heard.stack, patch("duckdb.connect", _watched_connect), patch("os.path.expanduser", _watched_expanduser):
            for db in (*connections, duckdb.default_connection()):
                heard.watch(db)
            _listening.append(heard)
            heard.stack.callback(_listening.pop)
            yield files
    finally:
        files.update(*heard.logs, map(Path.resolve, heard.opened), *map(_matches, heard.patterns))


@cache
def _listen_to_python() -> None:
    """A hook cannot be removed, so there is one, which is idle between audits."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if not _listening or event not in ("open", "sqlite3.connect") or isinstance(arguments[0], int):
            return
        if event != "open" or not arguments[2] & os.O_WRONLY:
            _listening[-1].opened.add(Path(os.fsdecode(arguments[0])).absolute())

    sys.addaudithook(hook)


@contextmanager
def _until_closed(db: Connection) -> Iterator[set[Path]]:
    stack = ExitStack()
    files = stack.enter_context(files_read(db))
    try:
        yield files
    finally:
        with suppress(duckdb.Error):  # the code closed it, and the log went with it
            stack.close()


def _watched_connect(database: str | Path = ":memory:", *arguments: Any, **options: Any) -> Connection:
    if _listening:
        database = f":memory:{uuid4().hex}" if str(database) in ("", ":memory:") else database
        if str(database).startswith(":memory:"):
            # Under a name, the database and its log outlive the code's own connection.
            _listening[-1].watch(_connect(database, *arguments, **options))
        else:
            _listening[-1].opened.add(Path(database).absolute())
    return _connect(database, *arguments, **options)


def _watched_expanduser(path: Any) -> Any:
    """These libraries open files in compiled code, which Python does not see. First they expand the path's ~."""
    expanded = _expanduser(path)
    if _listening and sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] in NATIVE_READERS:
        _listening[-1].patterns.add(Path(os.fsdecode(expanded)).absolute())
    return expanded


def _matches(pattern: Path) -> set[Path]:
    paths = [pattern] if pattern.exists() else map(Path, glob.glob(str(pattern), recursive=True))  # noqa: PTH207
    return {file.resolve() for path in paths for file in (path.rglob("*") if path.is_dir() else [path])}
