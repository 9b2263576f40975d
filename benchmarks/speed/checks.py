"""The leakage checks' share of a cold build of four MIMIC-IV cohorts. Takes the folder of a dump."""

import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from periop.benchmarks.speed.build import ONCE_A_STAY
from periop.cohorts.spec import load_specs
from periop.releases import draft
from periop.releases.build import build_release
from periop.sources.staging import stage


def main(dump: Path) -> None:
    os.environ["PERIOP_THREADS"] = "1"  # so that each of the checks, which run side by side, stays on its own thread
    nanoseconds: Counter[str] = Counter()

    def timed(function: Callable[..., Any], clock: Callable[[], int] = time.process_time_ns) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            start = clock()
            result = function(*arguments)
            nanoseconds[function.__name__] += clock() - start
            return result

        return run

    checks: dict[str, Any] = {
        name: timed(getattr(draft, name), time.thread_time_ns) for name in ("release_checks", "raw_checks")
    }
    with tempfile.TemporaryDirectory() as out, patch.multiple(draft, **checks):
        staged = timed(stage)("mimic", dump, Path(out) / "staged")
        for cohort in ONCE_A_STAY:
            timed(build_release)(load_specs()[cohort], staged, Path(out))
    total = nanoseconds["stage"] + nanoseconds.pop("build_release")
    print(f"whole build: {total / 1e9:.1f} CPU seconds")
    for name, spent in nanoseconds.items():
        print(f"{name}: {spent / 1e9:.1f} CPU seconds, {spent / total:.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
