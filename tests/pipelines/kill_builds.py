"""Run by test_faults.py: start the same build again and again, and kill it each time at a seeded point.

It imports the libraries once and forks for each build, which a process that has started threads cannot safely do.
"""

import os
import random
import resource
import shutil
import signal
import sys
from pathlib import Path

import great_expectations  # noqa: F401

import periop.releases.draft
import periop.sources.readers.table_writer  # noqa: F401
from periop.pipelines.run import Run

FILE_EVENTS = {"open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "shutil.rmtree"}


def die_at(point, out):
    """Either at one of the next file operations, or in the middle of writing a file."""
    if point % 3 == 0:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (point * 200, point * 200))
        return
    left = [point]

    def count(event, arguments):
        if event in FILE_EVENTS and str(out) in str(arguments[0]):
            left[0] -= 1
            if not left[0]:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)


def main(dump, out, kills):
    """Each build goes on from what the last one left. A line is printed, and answered, after each."""
    points = random.Random(0)
    while kills:
        point = points.randint(1, 130)
        if not (child := os.fork()):
            die_at(point, out)
            Run(vitaldb=dump, out=out).build("pop_vitaldb").publish()
            os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(code, flush=True)
        sys.stdin.readline()
        kills -= code < 0
        if not code:
            for made in (out / "work", out / "staged", *out.glob("releases/pop_vitaldb/synthetic-*")):
                shutil.rmtree(made)


main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
