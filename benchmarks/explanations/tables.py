"""Write a trained model's importance where the report finds it."""

import polars as pl

from periop.benchmarks.explanations.attribution import METHODS
from periop.benchmarks.explanations.importance import associations, averaged, by_category, importance
from periop.benchmarks.training.fitted import read_model
from periop.benchmarks.training.job import Job, Task
from periop.files import code_fingerprint, fingerprint, written_aside
from periop.releases.layout import scores_folder

CATEGORY_CAPTION = (
    "The relative mean says how important a typical code of the category is, the relative total how much the whole "
    "category matters, and the size-normalised figure is that total over the category's share of the codes."
)


def write_importance(job: Job) -> None:
    """Write tables/importance_<model>.parquet, and for a model of event codes tables/categories_<model>.parquet."""
    folder = scores_folder(job.out, job.release) / "tables"
    file, categories = (folder / f"{table}_{job.name}.parquet" for table in ("importance", "categories"))
    tasks = _explained(job) if job.recipe.model.path in METHODS else []
    stamp = fingerprint(code_fingerprint("benchmarks/explanations"), [job.fingerprint(task) for task in tasks])
    if file.is_file() and pl.read_parquet_metadata(file).get("fingerprint") == stamp:
        return
    for outdated in (file, categories):
        outdated.unlink(missing_ok=True)
    if not tasks:
        return
    fits = []
    for task in tasks:
        fitted, roles = read_model(job.folder(task), job.resolved_device), job.roles(task)
        fits.append(importance(fitted, job.examples, roles.test, job.profile))
        if task == tasks[0]:  # phi-k depends on no model, so one fit's training rows are enough
            fits.append(associations(fitted, job.examples, roles.train))
    features = averaged(fits).filter(~pl.col("label").is_in([*job.unscorable]))
    if features.is_empty():
        return
    tables = {file: (features, {"fingerprint": stamp})}
    if "flat_tokens" in fitted.description.layout.shapes:
        about = {"title": f"Importance by category: {job.name}", "caption": CATEGORY_CAPTION}
        tables = {categories: (by_category(features), about)} | tables
    for target, (table, metadata) in tables.items():
        named = table.select(pl.lit(job.name).alias("model"), pl.all(), profile=pl.lit(job.profile))
        with written_aside(target) as draft:
            named.write_parquet(draft, metadata=metadata)


def _explained(job: Job) -> list[Task]:
    """VR averages over the folds of one repeat. Other cohorts explain the model of the test split, if they have it."""
    saved = [task for task in job.tasks() if not task.seed and (job.folder(task) / "model.json").is_file()]
    holdout = [task for task in saved if task.design == "holdout"]
    folds = [task for task in saved if task.design == "cross_validation" and task.repeat == 0]
    return folds or holdout if job.release.manifest.spec.family == "vr" else holdout or folds
