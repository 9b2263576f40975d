"""Building several cohorts, two at a time: while one plans a query or runs Python, the other has the cores."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import periop.benchmarks.draft  # noqa: F401  # here, as two threads must not import the same library at once
from periop.benchmarks.build import Build
from periop.errors import PeriopError, explain
from periop.warehouse import MEMORY_PER_THREAD, memory_limit, threads

STEPS: dict[str, Callable[[Build], object]] = {
    "cohort": Build.cohort,
    "events": Build.events,
    "features": Build.features,
    "release": Build.publish,
}


def publish_all(builds: Sequence[Build], on_step: Callable[[str, float], object]) -> None:
    """A cohort that fails does not stop the others. `on_step` is told each finished step's name and seconds.

    On Ctrl-C this returns at once, and leaves the caller to end the threads' process.
    """
    at_once = max(min(2, len(builds), threads(), memory_limit() // MEMORY_PER_THREAD), 1)

    def publish(build: Build) -> str | None:
        try:
            for name, step in STEPS.items():
                start = time.perf_counter()
                step(build)
                on_step(f"{build.spec.name}/{name}", time.perf_counter() - start)
        except (PeriopError, OSError) as error:
            return explain(error)
        return None

    pool = ThreadPoolExecutor(at_once)
    try:
        mistakes = list(pool.map(publish, (replace(build, memory_share=1 / at_once) for build in builds)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if any(mistakes):
        raise PeriopError("\n".join(dict.fromkeys(filter(None, mistakes))))
