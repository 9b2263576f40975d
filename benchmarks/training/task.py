"""One fit: train, check, predict and save, unless its folder already holds that."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from periop.benchmarks.training.check import moved_steps
from periop.benchmarks.training.examples import Examples, Roles, unlearnable
from periop.benchmarks.training.fit import CannotFit, Method, fit
from periop.benchmarks.training.fitted import PREDICTED, Fitted
from periop.benchmarks.training.job import Job, Task
from periop.benchmarks.training.out_of_bag import DRAWS, out_of_bag
from periop.benchmarks.training.recipe import Settings
from periop.benchmarks.training.transfer import shared_inputs
from periop.files import lock, private_folder, remove, written_aside
from periop.models.interface import Runtime
from periop.warehouse import threads

COLUMNS = PREDICTED | {"design": pl.String, "repeat": pl.Int32, "fold": pl.Int32, "seed": pl.Int32}


class Outcome(BaseModel):
    """task.json, beside the model and its predictions."""

    fingerprint: str
    skipped: dict[str, str]  # labels, each with the reason
    settings: Settings | None = None  # None if nothing could be fitted
    faults: list[str] = []


def run_task(job: Job, task: Task) -> Outcome:
    folder = job.folder(task)
    private_folder(job.out / "scores")
    with lock(folder):
        if (outcome := _finished(folder)) and outcome.fingerprint == job.fingerprint(task):
            return outcome
        checkpoints = folder.with_name(f".{task.name}.checkpoints")
        method = _method(job, task, checkpoints / job.fingerprint(task))
        remove(folder)
        with written_aside(folder) as draft:
            draft.mkdir()
            outcome = _fit_into(draft, job, task, method)
            (draft / "task.json").write_text(outcome.model_dump_json(), encoding="utf-8")
        remove(checkpoints)
        return outcome


def _finished(folder: Path) -> Outcome | None:
    try:
        outcome = Outcome.model_validate_json((folder / "task.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    return outcome if (folder / "predictions.parquet").is_file() else None


def _method(job: Job, task: Task, checkpoints: Path) -> Method:
    """Later seeds take the settings that the first one tuned."""
    runtime = Runtime(task.seed, job.resolved_device, threads(), checkpoints)
    if not task.seed:
        # Five folds leave three fifths to train on. VR keeps its paper's 8:1:1, and POP refits in its bootstrap.
        refits = task.design == "cross_validation" and job.release.manifest.spec.family == "dpwm"
        return Method(job.recipe, job.profile, job.targets, job.budget, runtime, refits)
    tuned = run_task(job, task._replace(seed=0)).settings or {}
    recipe = job.recipe.with_settings(**{name: tuned[name] for name in job.recipe.search if name in tuned})
    return Method(recipe, job.profile, job.targets, 1, runtime)


def _fit_into(folder: Path, job: Job, task: Task, method: Method) -> Outcome:
    examples, roles = job.examples, job.roles(task)
    if task.design == "transfer" and job.external:
        sources = (job.release.manifest.spec.source, job.external.manifest.spec.source)
        examples = replace(examples, inputs=shared_inputs(examples.inputs, *sources))
    outcome = Outcome(fingerprint=job.fingerprint(task), skipped=unlearnable(job.targets, examples.take(roles.train)))
    frames: Iterable[pl.DataFrame] = []
    try:
        fitted = fit(method, examples, roles)
    except CannotFit as reason:
        outcome.skipped = {target.label: str(reason) for target in job.targets} | outcome.skipped
    else:
        outcome.settings = fitted.description.settings
        outcome.faults = moved_steps(method, examples, roles, fitted)
        if not outcome.faults or job.trains_on_test_rows(task):
            fitted.save(folder)
            frames = _predictions(job, task, method, fitted, examples, roles)
    schema = pl.DataFrame(schema=COLUMNS).to_arrow().schema
    with pq.ParquetWriter(folder / "predictions.parquet", schema) as file:  # a thousand draws would not fit in memory
        for frame in frames:
            placed = frame.with_columns(fold=task.fold, seed=task.seed)
            file.write_table(placed.select(pl.col(name).cast(kind) for name, kind in COLUMNS.items()).to_arrow())
    return outcome


def _predictions(
    job: Job, task: Task, method: Method, fitted: Fitted, examples: Examples, roles: Roles
) -> Iterator[pl.DataFrame]:
    design = "transfer_source" if task.design == "transfer" else task.design
    if not job.trains_on_test_rows(task):
        yield fitted.predict(examples.inputs.take(roles.test)).with_columns(design=pl.lit(design), repeat=task.repeat)
    if task.design == "transfer" and job.external:
        predicted = fitted.predict(job.external.all.inputs()).with_columns(design=pl.lit("external"), repeat=0)
        yield predicted.filter(pl.col("label").is_in([*job.external.manifest.labels]))
    if task.design == "cross_validation" and job.recipe.out_of_bag and task.repeat == 0:
        runtime = replace(method.runtime, checkpoint=None)
        for frame in out_of_bag(fitted, examples, roles.test, DRAWS[job.profile], runtime):
            yield frame.with_columns(design=pl.lit("out_of_bag"))
