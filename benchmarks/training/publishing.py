"""A run's predictions join those of the model's earlier runs: each replaces only its own profile and designs."""

import json
from pathlib import Path
from typing import NamedTuple

import polars as pl

from periop.benchmarks.evaluation.designs import DESIGNS
from periop.benchmarks.evaluation.stored import PREDICTED, place_for, profile_of
from periop.benchmarks.training.job import Job, Task
from periop.benchmarks.training.task import fit_step
from periop.errors import say
from periop.files import lock, written_aside
from periop.journal import note
from periop.leakage.result import CheckResult
from periop.parquet import damage
from periop.steps.step import read_record

FIRST_FIT = {  # behind the predictions of each design
    "holdout": Task("holdout"),
    **dict.fromkeys(["cross_validation", "out_of_bag"], Task("cross_validation")),
    "transfer_source": Task("transfer"),
}


class PublishedPredictions(NamedTuple):
    """For the run's record."""

    job: Job
    file: Path
    other_designs: list[str]  # which the file can hold only from earlier runs


def publish(job: Job, lead: Path, rows: pl.LazyFrame, about: dict[str, str]) -> None:
    others = {design for design, first in FIRST_FIT.items() if first not in job.tasks()}
    with lock(lead):
        target = place_for(lead, job.profile)
        earlier = next((file for file in (lead, lead.parent / job.profile / lead.name) if _holds(file, job)), None)
        if earlier and (kept := sorted(others & _designs(earlier))):
            old = pl.scan_parquet(earlier, glob=False).filter(pl.col("design").is_in(kept))
            rows, about = pl.concat([old, rows], how="diagonal_relaxed"), _joined(job, earlier, kept, about)
        with written_aside(target) as draft:
            rows.sink_parquet(draft, metadata=about)
    note(PublishedPredictions(job, lead, sorted(others)))


def _holds(file: Path, job: Job) -> bool:
    return file.exists() and not damage(file, PREDICTED) and profile_of(file) == job.profile


def _designs(file: Path) -> set[str]:
    return set(pl.scan_parquet(file, glob=False).select("design").unique().collect(engine="streaming")["design"])


def _joined(job: Job, earlier: Path, kept: list[str], about: dict[str, str]) -> dict[str, str]:
    """The metadata of both runs. Kept predictions that this run would not give are marked for the report."""
    old = pl.read_parquet_metadata(earlier)
    skipped = json.loads(old.get("skipped", "{}")) | json.loads(about["skipped"])
    about = about | {"skipped": json.dumps(skipped)}
    if (check := old.get("fitted_on_training")) and CheckResult.model_validate_json(check).failed:
        about["fitted_on_training"] = check
    notice = f"{job.name}: the predictions of an earlier run are kept for the {_named(kept)}."
    if unlike := [design for design in kept if not _is_current(job, FIRST_FIT[design])]:
        about["caveat"] = f"{job.name}'s results for the {_named(unlike)} come from other code or settings."
        notice += f" {about['caveat']} Run that design again to bring it up to date."
    say(notice)
    return about


def _is_current(job: Job, task: Task) -> bool:
    step = fit_step(job, task)
    record = read_record(step.file)
    return bool(record and set(step.changes(record)) <= {"the external release changed"})  # this run may have none


def _named(designs: list[str]) -> str:
    return " and the ".join(DESIGNS[design] for design in designs)
