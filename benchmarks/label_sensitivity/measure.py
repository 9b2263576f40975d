"""Label sensitivity in two steps, each kept: the labels need the dump, and the table needs only the predictions."""

import json
from pathlib import Path

import polars as pl

from periop.benchmarks.kept_table import kept_table
from periop.benchmarks.label_sensitivity.relabel import relabel
from periop.benchmarks.label_sensitivity.table import caption, sensitivity_table
from periop.benchmarks.report.chapter import Chapter
from periop.files import private_folder
from periop.parquet import readable
from periop.releases.layout import prediction_files, scores_folder, work_folder
from periop.releases.release import Release
from periop.sources.staging import Staged
from periop.steps.step import Step

TABLE = "tables/label_sensitivity.parquet"
LABELS = "label_readings.parquet"  # patient rows, so not among the tables


def measure_label_sensitivity(release: Release, staged: Staged, out: Path) -> Path:
    """Write `tables/label_sensitivity.parquet` among the release's scores, unless it is up to date."""
    private_folder(out / "scores")
    folder, inputs = scores_folder(out, release), {"the release": release.version, "the dump": staged.fingerprint}
    step = Step(f"the readings of {release.cohort}'s labels", folder / ".readings", [f"{__name__}:relabel"], inputs)
    kept_table(step, folder / LABELS, lambda: relabel(release, staged, work_folder(out)))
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

    def rescore() -> tuple[pl.DataFrame, dict[str, str]]:
        readings = pl.read_parquet(readable(folder / LABELS), glob=False)
        about = pl.read_parquet_metadata(folder / LABELS)
        table = sensitivity_table(Chapter(release, out), readings, json.loads(about["notes"]))
        return table, {"title": "Label sensitivity", "caption": caption(release)}

    code = [f"{__name__}:{name}" for name in ("Chapter", "sensitivity_table", "caption")]
    files = [folder / LABELS, *prediction_files(release, out)]
    step = Step(f"{release.cohort}/label_sensitivity", folder / ".label_sensitivity", code, files=files)
    return kept_table(step, folder / TABLE, rescore)
