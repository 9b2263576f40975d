"""The calls from Python that everyday.py times. Each runs in a folder with hospital/ and out/, and imports its own."""

from pathlib import Path

import typer

from periop.releases.layout import staging_folder

COHORT = "dpwm_mimic"
PREDICTIONS = "by_age.csv"
STAGED = staging_folder(Path("out"))
AUDITED = Path(__file__).with_name("audited.sql")

app = typer.Typer()


@app.command()
def stage_recordings() -> None:
    from periop.sources.staging import stage

    stage("vitaldb", Path("hospital/vitaldb"), STAGED, recordings=True)


@app.command()
def load() -> None:
    from periop.releases.release import load

    train = load(COHORT).train
    print(len(train.samples), len(train.features), len(train.events))


@app.command()
def predict() -> None:
    """A user's own model, which `score` reads."""
    import polars as pl

    from periop.releases.release import load

    load(COHORT).test.features.select("sample_id", any_complication=pl.col("age") / 150).write_csv(PREDICTIONS)


@app.command()
def score() -> None:
    from periop.benchmarks.evaluation.score import score
    from periop.releases.release import load

    score(load(COHORT), PREDICTIONS, name="from_python")


@app.command()
def audit() -> None:
    from periop.cohorts.spec import load_specs
    from periop.leakage.audit import audit
    from periop.sources.staging import stage

    audit(AUDITED, load_specs()[COHORT], stage("mimic", Path("hospital/mimic"), STAGED))


@app.command()
def fit(cohort: str, model: str) -> None:
    """The first fit and its check, under the quick profile. How many more a run makes depends on the cohort's size."""
    from periop.benchmarks.training.job import Job
    from periop.benchmarks.training.task import run_task
    from periop.releases.release import load

    job = Job(load(cohort), model, "quick", "cpu", Path("fits"))
    run_task(job, job.tasks()[0])


if __name__ == "__main__":
    app()
