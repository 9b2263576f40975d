"""Inflating, parsing and writing all release the GIL, so one large table can keep several cores busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
T = TypeVar("T")


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each made on another thread while the caller works on the one before."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def map_ahead(work: Callable[[Item], T], items: Iterable[Item], workers: int) -> Iterator[T]:
    """Like `map`, on other threads. Unlike a pool's own `map`, it holds only a few items at a time."""
    coming: deque[Future[T]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            coming.append(pool.submit(work, item))
            if len(coming) > workers:
                yield coming.popleft().result()
        yield from (each.result() for each in coming)
