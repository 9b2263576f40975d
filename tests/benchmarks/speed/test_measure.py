import sys

import pytest

from periop.benchmarks.speed.measure import ResourceUsage, measure
from periop.errors import PeriopError

HELD = 200 * 2**20
CHILD = f"""
import pathlib, time
held = b"x" * {HELD}
pathlib.Path("spill").write_bytes(held[:5000])
time.sleep(2)
pathlib.Path("spill").unlink()
"""


def test_a_childs_memory_and_a_removed_file_are_counted(tmp_path):
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {CHILD!r}], check=True)"

    usage = measure([sys.executable, "-c", parent], tmp_path)

    assert usage.memory > HELD
    assert usage.disk == 5000


def test_a_failed_command_gives_its_output_and_no_figure(tmp_path):
    with pytest.raises(PeriopError, match="failed:\nno dump"):
        measure([sys.executable, "-c", "raise SystemExit('no dump')"], tmp_path)


def test_a_chain_adds_times_and_keeps_peaks():
    assert ResourceUsage(1, 2, memory=30, disk=4).then(ResourceUsage(5, 6, memory=7, disk=80)) == ResourceUsage(
        6, 8, memory=30, disk=80
    )
