"""Runs launched in `periop ui`, with the request that its button sends, on two sizes of synthetic hospital."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from dagster import DagsterRunStatus
from dagster_graphql import DagsterGraphQLClient

from periop.benchmarks.speed.everyday import GROWTH
from periop.benchmarks.speed.measure import PERIOP, measure
from periop.errors import PeriopError

POLL_SECONDS = 0.5
ENDED = (DagsterRunStatus.SUCCESS, DagsterRunStatus.FAILURE, DagsterRunStatus.CANCELED)
# Each step's job, and the assets chosen from it if not all.
STEPS: dict[str, tuple[str, list[str] | None]] = {
    "build dpwm_mimic": ("build_dpwm_mimic", None),
    "build dpwm_eicu": ("build_dpwm_eicu", None),
    "build dpwm_vitaldb_intraop": ("build_dpwm_vitaldb_intraop", None),
    "train xgboost": ("__ASSET_JOB", ["dpwm_mimic/xgboost"]),
    "train dnn": ("__ASSET_JOB", ["dpwm_mimic/dnn"]),
    "scores": ("__ASSET_JOB", ["dpwm_mimic/scores"]),
    "report": ("__ASSET_JOB", ["report"]),
}


def main(patients: Annotated[int, typer.Option(help="In the small hospital.")] = 300) -> None:
    """Time each run from its launch until the server says that it has ended."""
    for size in (patients, patients * GROWTH):
        print(f"Synthetic data, {os.cpu_count()} cores, {size:,} patients.")
        with TemporaryDirectory() as scratch:
            measure([PERIOP, "synth", "hospital", "--patients", str(size)], Path(scratch))
            with _served(Path(scratch)) as client:
                for name, (job, assets) in STEPS.items():
                    print(f"{name:28}{_seconds(client, job, assets):8.1f} s", flush=True)


@contextmanager
def _served(folder: Path) -> Iterator[DagsterGraphQLClient]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    dumps = [f"--{source}=hospital/{source}" for source in ("mimic", "eicu", "vitaldb")]
    with subprocess.Popen([PERIOP, "ui", *dumps, f"--port={port}"], cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise PeriopError("`periop ui` ended before it served anything. Its reason is above.")
                time.sleep(POLL_SECONDS)
            yield DagsterGraphQLClient("127.0.0.1", port)
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def _seconds(client: DagsterGraphQLClient, job: str, assets: list[str] | None) -> float:
    start = time.perf_counter()
    run = client.submit_job_execution(job, asset_selection=[key.split("/") for key in assets] if assets else None)
    while (status := client.get_run_status(run)) not in ENDED:
        time.sleep(POLL_SECONDS)
    if status != DagsterRunStatus.SUCCESS:
        raise PeriopError(f"The run of {assets or job} ended as {status.value}, so it has no time.")
    return time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
