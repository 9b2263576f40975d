"""Evaluate every model's stored predictions for a release, unless that is already done."""

from pathlib import Path

import polars as pl

from periop.benchmarks.evaluation.tables import COLUMNS
from periop.files import code_fingerprint, fingerprint, lock, sha256, write_text, written_aside
from periop.releases.layout import prediction_files, scores_folder
from periop.releases.release import Release


def evaluate(release: Release, out: Path) -> pl.DataFrame:
    """Write scores.parquet and the tables beside it, and return the scores."""
    return evaluated(release, out)["scores"]


def evaluated(release: Release, out: Path) -> dict[str, pl.DataFrame]:
    """Every table of the evaluation, up to date with the predictions. All are empty when there are none."""
    from periop.benchmarks.evaluation.results import results  # loads SciPy

    folder = scores_folder(out, release)
    if not folder.exists():
        return results(release, [])
    stamp, files = folder / ".evaluated", {name: folder / f"{name}.parquet" for name in COLUMNS}
    with lock(stamp):
        predictions = prediction_files(release, out)
        code = code_fingerprint("benchmarks/evaluation", "benchmarks/statistics")
        state = fingerprint(code, release.version, {file.name: sha256(file) for file in predictions})
        if not all(file.exists() for file in [stamp, *files.values()]) or stamp.read_text() != state:
            for file in [stamp, *files.values()]:  # so that a failure leaves no score of older predictions
                file.unlink(missing_ok=True)
            for name, table in results(release, predictions).items():
                with written_aside(files[name]) as draft:
                    table.write_parquet(draft)
            write_text(stamp, state)
        return {name: pl.read_parquet(file, glob=False) for name, file in files.items()}
