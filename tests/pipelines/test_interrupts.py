"""Ctrl-C, and Terminate in the UI, which sends a run the same signal."""

import signal
import subprocess
import sys

import pytest

# The signal is sent once the long work has begun.
IN_A_QUERY = """
import duckdb, threading
from periop.releases import draft

def endless(db, *_):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    db.execute("SELECT max(hash(range)) FROM range(1_000_000_000_000_000)")

build_cohort = draft.build_cohort
draft.build_cohort = lambda *given: setattr(draft, "build_cohort", build_cohort) or endless(*given)
"""
IN_A_FIT = """
from periop.benchmarks.training import task
task.fit = lambda *_: signal.raise_signal(signal.SIGINT)
"""
IN_A_FINALISER = """
import time
from periop.benchmarks.training import task

class Dropped:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

task.fit = lambda *_: Dropped() and [time.sleep(0.1) for _ in range(600)] and os._exit(0)
"""


@pytest.mark.parametrize(
    ("plant", "releases"),
    [(IN_A_QUERY, {0}), (IN_A_FIT, {1, 2}), (IN_A_FINALISER, {1, 2})],
    ids=["query", "fit", "finaliser"],
)
def test_the_whole_run_stops_without_a_traceback(hospital, tmp_path, plant, releases):
    code = f"import os, signal\n{plant}\nfrom periop.pipelines.cli import main\nmain()"
    options = ["--vitaldb", hospital / "vitaldb", "--models", "asa", "--out", tmp_path]
    ended = subprocess.run(
        [sys.executable, "-c", code, "benchmark", "dpwm_vitaldb", "pop_vitaldb", *options],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    assert ended.returncode == 130 and "Traceback" not in ended.stderr, ended.stderr
    assert ended.stderr.splitlines()[-1].startswith("Stopped. Finished work is kept")
    assert len(list(tmp_path.glob("releases/*/[!.]*"))) in releases
    assert not list(tmp_path.glob("scores/*/*/predictions"))
