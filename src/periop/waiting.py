"""Waiting for other threads in a way that Ctrl-C can end."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeVar

Result = TypeVar("Result")


def as_finished(jobs: Iterable[Future[Result]]) -> Iterator[Future[Result]]:
    """Like `as_completed`. Once Polars has set its signal handler, a wait without a timeout sleeps through Ctrl-C."""
    running = set(jobs)
    while running:
        finished, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
        yield from finished
