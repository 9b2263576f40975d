"""Materialising assets from the command line, with progress in place of Dagster's log."""

import logging
import time
from collections.abc import Sequence

import dagster as dg
from rich.status import Status

from periop.errors import PeriopError
from periop.pipelines.commands.console import progress
from periop.pipelines.settings import Settings


class StepProgress(logging.Handler):
    def __init__(self, status: Status, steps: int) -> None:
        super().__init__()
        self.status, self.steps = status, steps
        self.started, self.done = 0.0, 0

    def emit(self, record: logging.LogRecord) -> None:
        event: dg.DagsterEvent | None = getattr(record, "dagster_event", None)
        if not event or not event.step_key:
            return
        name = event.step_key.replace("__", "/")
        if event.is_step_start:
            self.started = time.monotonic()
            self.status.update(f"{self.done + 1}/{self.steps} {name}")
        elif event.is_step_success:
            self.done += 1
            progress.print(f"{self.done}/{self.steps} {name} {time.monotonic() - self.started:.1f} s", style="dim")


def materialise(assets: Sequence[dg.AssetsDefinition], settings: Settings) -> None:
    """Run the assets in this process. What does not depend on a failed step still runs; then the failure is raised."""
    with progress.status("Starting") as status:

        @dg.logger
        def steps(_: dg.InitLoggerContext) -> logging.Logger:
            logger = logging.Logger("periop")
            logger.addHandler(StepProgress(status, len(assets)))
            return logger

        definitions = dg.Definitions(
            assets, jobs=[dg.define_asset_job("periop")], resources={"settings": settings}, loggers={"steps": steps}
        )
        with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as instance:
            result = definitions.resolve_job_def("periop").execute_in_process(
                {"loggers": {"steps": {}}}, instance=instance, raise_on_error=False
            )
    raise_failures(result.get_step_failure_events())
    if not result.success:
        raise KeyboardInterrupt


def raise_failures(events: Sequence[dg.DagsterEvent]) -> None:
    mistakes = []
    for event in events:
        failure = event.step_failure_data
        if failure.user_failure_data:
            mistakes.append(failure.user_failure_data.description or "")
        else:
            assert failure.error
            raise RuntimeError(f"{event.step_key} crashed:\n{(failure.error.cause or failure.error).to_string()}")
    if mistakes:
        raise PeriopError("\n".join(dict.fromkeys(mistakes)))
