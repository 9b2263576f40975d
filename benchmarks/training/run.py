"""Train a model on a release, and publish its predictions once `fitted_on_training` has passed in every fit."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from periop.benchmarks.evaluation.evaluate import evaluate
from periop.benchmarks.evaluation.stored import set_aside
from periop.benchmarks.explanations.tables import write_importance
from periop.benchmarks.training.check import result_of
from periop.benchmarks.training.job import Design, Job, Task
from periop.benchmarks.training.publishing import publish
from periop.benchmarks.training.recipe import Profile
from periop.benchmarks.training.task import COLUMNS, TaskResult, run_task
from periop.errors import say
from periop.leakage.result import CheckResult
from periop.releases.blocking import CheckFailed
from periop.releases.layout import output_folder, scores_folder
from periop.releases.release import Release


def train(
    release: Release,
    model: str,
    profile: Profile = "quick",
    device: str = "auto",
    out: str | Path | None = None,
    external: Release | None = None,
    *,
    design: Design = "auto",
    trials: int | None = None,
) -> CheckResult:
    """Run the fits that are not done yet, and write predictions/<model>.parquet. Raises CheckFailed if it may not."""
    return finish(Job(release, model, profile, device, output_folder(release, out), external, design, trials))


def finish(job: Job) -> CheckResult:
    outcomes = {task: run_task(job, task) for task in job.tasks()}
    result = result_of([outcome.faults for outcome in outcomes.values() if outcome.settings is not None])
    releases = [job.release, *filter(None, [job.external])]
    files = [scores_folder(job.out, release) / "predictions" / f"{job.name}.parquet" for release in releases]
    if any(outcome.faults and not job.trains_on_test_rows(task) for task, outcome in outcomes.items()):
        for release, file in zip(releases, files, strict=True):
            if file.exists():
                say(f"{job.name} failed a check, so its predictions leave the scores. They are now {set_aside(file)}.")
                evaluate(release, job.out)
        raise CheckFailed(f"{job.name} on {job.release.cohort}", [result])
    predictions = pl.concat([pl.LazyFrame(schema=COLUMNS), *_complete_labels(job, outcomes)])
    predictions = predictions.with_columns(profile=pl.lit(job.profile))
    about = {
        "skipped": json.dumps(_skipped(job, outcomes)),
        "fitted_on_training": result.model_dump_json(),
        "trials": str(job.budget if job.recipe.search else 0),
        "trained_on": f"{job.release.cohort}/{job.release.version}",
    }
    is_external = pl.col("design") == "external"
    for file, rows in zip(files, (~is_external, is_external), strict=False):
        publish(job, file, predictions.filter(rows), about)
    write_importance(job)
    return result


def _complete_labels(job: Job, outcomes: dict[Task, TaskResult]) -> Iterator[pl.LazyFrame]:
    """Each fit's predictions, less the labels that another fit of its design could not learn."""
    for task in outcomes:
        lost = {label for other in outcomes if other.design == task.design for label in outcomes[other].skipped}
        rows = pl.scan_parquet(job.folder(task) / "predictions.parquet", glob=False)
        yield rows.filter(~pl.col("label").is_in(pl.Series([*lost], dtype=pl.String).implode()))


def _skipped(job: Job, outcomes: dict[Task, TaskResult]) -> dict[str, str]:
    reasons = dict(job.below_floor)
    if not outcomes:
        reasons |= {target.label: "the release has too few patients for folds" for target in job.targets}
    for task, outcome in outcomes.items():
        place = f"in fold {task.fold}, " if task.design == "cross_validation" else ""
        reasons = {label: place + reason for label, reason in outcome.skipped.items()} | reasons
    return reasons
