"""Materialising the benchmark's assets on the workers."""

import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

import dagster as dg
from celery import Celery
from celery.exceptions import DuplicateTaskNameWarning, WorkerLostError
from dagster_celery import celery_executor
from kombu.exceptions import OperationalError
from rich.status import Status

from periop.errors import PeriopError
from periop.pipelines.assets.graph import benchmark_assets
from periop.pipelines.cluster.broker import broker_url
from periop.pipelines.commands.console import progress
from periop.pipelines.execution import job_of, raise_failures
from periop.pipelines.instance import dagster_home
from periop.pipelines.run import Run

ATTEMPTS = 3
SECONDS_TO_ANSWER = 15  # a worker that is silent for longer is taken for dead


def materialise_on_workers(run: Run, cohorts: list[str], models: list[str]) -> None:
    """If a worker is lost, the run starts again, and skips all that was finished."""
    warnings.simplefilter("ignore", DuplicateTaskNameWarning)  # Dagster registers its task anew for each step
    out = run.out
    url = broker_url(out)
    app = Celery(broker=url, backend=url)
    arguments: Any = (run.relative_to(Path.cwd()).model_dump_json(), cohorts, models)
    job = dg.build_reconstructable_job(__name__, "celery_job", reconstructable_args=arguments)
    with dg.DagsterInstance.from_config(str(dagster_home(out))) as instance, progress.status("Starting") as status:
        for _ in range(ATTEMPTS):
            _require_workers(app)
            with _watched(app, status), dg.execute_job(job, instance, run_config={"loggers": {"steps": {}}}) as result:
                if result.success:
                    return
                # A step whose worker died has no event of its own, and Dagster fails it without an error.
                reported = [event for event in result.get_step_failure_events() if event.step_failure_data.error]
                raise_failures(reported)
            progress.print("A worker was lost. Starting again from what is finished.")
    raise PeriopError(f"Workers were lost {ATTEMPTS} times, perhaps for want of memory. See {dagster_home(out)}/*.log.")


def celery_job(run_json: str, cohorts: list[str], models: list[str]) -> dg.JobDefinition:
    """The job, as each worker rebuilds it."""
    run = Run.model_validate_json(run_json)
    url = broker_url(run.out)
    assets = benchmark_assets(run, cohorts, models)
    return job_of(assets, run, [], celery_executor.configured({"broker": url, "backend": url}))


def _require_workers(app: Celery) -> None:
    try:
        if any(app.control.ping(timeout=2, limit=1) for _ in range(SECONDS_TO_ANSWER)):
            return
    except OperationalError:
        pass
    raise PeriopError("No worker answers. Start them with `periop workers`, on the same output folder.")


@contextmanager
def _watched(app: Celery, status: Status) -> Iterator[None]:
    """Dagster would wait for ever for a step on a dead machine. Fail such a step, so that the run ends."""
    ended = Event()

    def watch() -> None:
        while not ended.wait(2):
            stored = app.backend.client.mget(["", *app.backend.client.scan_iter("celery-task-meta-*")])
            steps = [app.backend.decode(each) for each in stored if each]
            running = {step["task_id"]: step["result"]["hostname"] for step in steps if step["status"] == "STARTED"}
            status.update(f"Steps running on the workers: {len(running)}")
            for task, worker in running.items():
                alive = app.control.ping([worker], timeout=SECONDS_TO_ANSWER)
                if not alive and app.backend.get_state(task) == "STARTED":
                    app.backend.mark_as_failure(task, WorkerLostError(worker))

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            yield
        finally:
            ended.set()
        watcher.result()
