"""What the experiments read, and where their tables go for the report to find."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from periop.benchmarks.evaluation.stored import PREDICTED, place_for
from periop.benchmarks.training.job import Job, Task
from periop.errors import PeriopError
from periop.files import written_aside
from periop.parquet import readable
from periop.releases.layout import scores_folder
from periop.releases.release import Release


def dpwm_predictions(release: Release, out: Path) -> Path:
    file = scores_folder(out, release) / "predictions" / "dpwm.parquet"
    if not file.is_file():
        raise PeriopError(f"There is no {file}. Run `periop benchmark {release.cohort} --models dpwm`.")
    return readable(file, PREDICTED)


def saved_fits(dpwm: Job) -> Iterator[tuple[Release, list[Task]]]:
    """Each tested release, with the saved seeds that predict it. Cross-validation or too little data leaves none."""
    dpwm_predictions(dpwm.release, dpwm.out)
    saved = [task for task in dpwm.tasks() if (dpwm.folder(task) / "model.json").is_file()]
    for design, tested in {"holdout": dpwm.release, "transfer": dpwm.external}.items():
        if tested and (tasks := [task for task in saved if task.design == design]):
            yield tested, tasks


def write_table(release: Release, out: Path, name: str, rows: pl.DataFrame, title: str, caption: str) -> Path:
    profile = rows["profile"][0] if rows.height else "quick"  # an empty table displaces none of a fuller run
    file = place_for(scores_folder(out, release) / "tables" / f"{name}.parquet", profile)
    with written_aside(file) as draft:
        rows.fill_nan(None).write_parquet(draft, metadata={"title": title, "caption": caption})
    return file
