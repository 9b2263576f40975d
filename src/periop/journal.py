"""Work tells the run that it is part of what it has finished, however deep in Dagster it was called."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_entries: ContextVar[list[object] | None] = ContextVar("journal", default=None)


@contextmanager
def journal() -> Iterator[list[object]]:
    entries: list[object] = []
    token = _entries.set(entries)
    try:
        yield entries
    finally:
        _entries.reset(token)


def note(entry: object) -> None:
    if (entries := _entries.get()) is not None:
        entries.append(entry)
