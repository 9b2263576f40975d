"""Label sensitivity in two steps, each kept: the labels need the dump, and the table needs only the predictions."""

import json
from pathlib import Path

import polars as pl

from periop.benchmarks.kept_table import kept_table
from periop.benchmarks.label_sensitivity.relabel import relabel
from periop.benchmarks.label_sensitivity.table import caption, sensitivity_table
from periop.benchmarks.report.chapter import Chapter
from periop.files import code_fingerprint, fingerprint, private_folder, sha256
from periop.releases.layout import prediction_files, scores_folder, work_folder
from periop.releases.release import Release
from periop.sources.staging import Staged

TABLE = "tables/label_sensitivity.parquet"
LABELS = "label_readings.parquet"  # patient rows, so not among the tables


def measure_label_sensitivity(release: Release, staged: Staged, out: Path) -> Path:
    """Write `tables/label_sensitivity.parquet` among the release's scores, unless it is up to date."""
    private_folder(out / "scores")
    code = code_fingerprint("sources", "cohorts", "benchmarks/label_sensitivity")
    key = fingerprint(release.version, staged.fingerprint, code)
    kept_table(scores_folder(out, release) / LABELS, key, lambda: relabel(release, staged, work_folder(out)))
    return _rescored(release, out)


def keep_current(release: Release, out: Path) -> None:
    """Bring a table that was measured up to date with the predictions, or remove it if its labels are gone."""
    folder = scores_folder(out, release)
    if (folder / TABLE).is_file():
        if (folder / LABELS).is_file():
            _rescored(release, out)
        else:
            (folder / TABLE).unlink()


def _rescored(release: Release, out: Path) -> Path:
    folder = scores_folder(out, release)
    about = pl.read_parquet_metadata(folder / LABELS)
    predictions = {file.name: sha256(file) for file in prediction_files(release, out)}

    def rescore() -> tuple[pl.DataFrame, dict[str, str]]:
        readings = pl.read_parquet(folder / LABELS, glob=False)
        table = sensitivity_table(Chapter(release, out), readings, json.loads(about["notes"]))
        return table, {"title": "Label sensitivity", "caption": caption(release)}

    key = fingerprint(about["fingerprint"], predictions, code_fingerprint("benchmarks"))
    return kept_table(folder / TABLE, key, rescore)
