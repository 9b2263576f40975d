"""Each model that a run trained, for its record: options, seeds, devices and scores."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path

import polars as pl
from pydantic_core import to_jsonable_python

from periop.benchmarks.evaluation.evaluate import evaluated
from periop.benchmarks.training.job import Job
from periop.benchmarks.training.publishing import PublishedPredictions
from periop.benchmarks.training.task import TaskResult
from periop.pipelines.records.record import RecordedTraining
from periop.releases.release import Release
from periop.steps.step import Record, read_record

# `variant` names classes to import, so a record must never set it.
JOB_OPTIONS = [each.name for each in fields(Job) if each.name not in ("release", "external", "model", "out", "variant")]


def trainings_of(journal: Sequence[object]) -> tuple[list[RecordedTraining], list[Release], set[str]]:
    """With the releases that they used, and the libraries that their fits imported."""
    trainings: dict[tuple[str, str, str], RecordedTraining] = {}
    releases: dict[str, Release] = {}
    libraries: set[str] = set()

    @cache
    def scores(cohort: str, out: Path) -> pl.DataFrame:
        return evaluated(releases[cohort], out)["designs"].drop_nulls("value")

    for job, file, kept in (each for each in journal if isinstance(each, PublishedPredictions)):
        releases |= {each.cohort: each for each in (job.release, job.external) if each}
        fits = {task: job.folder(task) for task in job.tasks() if job.folder(task).is_dir()}
        libraries.update(*((read_record(fit / "step.json") or Record()).libraries for fit in fits.values()))
        results = (TaskResult.model_validate_json((fit / "task.json").read_bytes()) for fit in fits.values())
        model, inputs = job.model, {}
        if own := job.recipe.own:
            model = f"{own.code.file}:{own.code.name}"  # in full, as it may be run again from another folder
            inputs = {"code" if name == own.code.file.name else name: digest for name, digest in own.digests.items()}
        training = RecordedTraining(
            cohort=job.release.cohort,
            tested_on=job.external.cohort if job.external else None,
            model=model,
            options={name: to_jsonable_python(getattr(job, name)) for name in JOB_OPTIONS},
            inputs=inputs,
            seeds=sorted({task.seed for task in fits}),
            devices=sorted({result.device for result in results}),
        )
        training = trainings.setdefault((training.cohort, training.tested_on or "", training.model), training)
        out, cohort = file.parents[4], file.parts[-4]  # OUT/scores/COHORT/VERSION/predictions/FILE
        rows = scores(cohort, out).filter(~pl.col("design").is_in(kept), model=job.name, profile=job.profile)
        for label, design, metric, *figures in rows["label", "design", "metric", "value", "low", "high"].rows():
            training.scores[f"{cohort}/{label}/{design}/{metric}"] = tuple(figures)
    return [*trainings.values()], [*releases.values()], libraries
