"""Building several cohorts, two at a time: one alone leaves cores idle while it plans a query or runs Python."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import periop.benchmarks.draft  # noqa: F401  # here, as two threads must not import the same library at once
from periop.benchmarks.build import Build
from periop.errors import PeriopError, explain
from periop.waiting import as_finished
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
    at_once = max(min(2, threads(), memory_limit() // MEMORY_PER_THREAD), 1)
    unfinished = [*builds]

    def publish(build: Build) -> str | None:
        try:
            for name, step in STEPS.items():
                start = time.perf_counter()
                step(replace(build, share=1 / min(at_once, len(unfinished))))
                on_step(f"{build.spec.name}/{name}", time.perf_counter() - start)
        except (PeriopError, OSError) as error:
            return explain(error)
        finally:
            unfinished.remove(build)
        return None

    pool = ThreadPoolExecutor(at_once)
    try:
        mistakes = [job.result() for job in as_finished(pool.submit(publish, build) for build in builds)]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if any(mistakes):
        raise PeriopError("\n".join(dict.fromkeys(filter(None, mistakes))))
