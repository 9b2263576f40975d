"""The section on transfer, and any other result table in a release's scores folder."""

import re
from pathlib import Path

import polars as pl

from periop.benchmarks.evaluation.designs import DESIGNS
from periop.benchmarks.report.blocks import Block, Panel, heading
from periop.benchmarks.report.board import pivot_metrics
from periop.benchmarks.report.chapter import Chapter
from periop.benchmarks.report.plots import importance_files
from periop.benchmarks.training.zoo import main_external_test
from periop.releases.layout import prediction_files, releases_folder
from periop.releases.release import open_release

# periop's ids and the three sources' own
PATIENT_COLUMN = re.compile(r"(.*_|case|subject|patient\w*|uniquep)?id|prediction_time", re.IGNORECASE)
MAX_ROWS_WITHOUT_TABS = 30
TRANSFER = {  # each column's design and metric
    "source_icu_auroc": ("transfer_source", "auroc"),
    "external_auroc": ("external", "auroc"),
    "source_icu_ece": ("transfer_source", "ece"),
    "ece_before": ("before_recalibration", "ece"),
    "ece_after": ("after_recalibration", "ece"),
    "slope_before": ("before_recalibration", "calibration_slope"),
    "slope_after": ("after_recalibration", "calibration_slope"),
    "intercept_before": ("before_recalibration", "calibration_intercept"),
    "intercept_after": ("after_recalibration", "calibration_intercept"),
}
TRANSFER_CAPTION = (
    "Source ICU is the training source's own test patients who went to the ICU after surgery, with outcomes counted to "
    "discharge. Before and after are on half of the external hospitals, with an intercept and slope fitted on the rest."
)


def transfer_section(chapter: Chapter) -> Panel:
    scores = pl.concat([chapter.tables["designs"], *source_scores(chapter)])
    labels = [label for label, kind in chapter.release.manifest.labels.items() if kind == "binary"]
    transferred = scores.filter(design="external")["label"]
    tabs = [transfer_tab(chapter, scores.filter(label=label), label) for label in labels if label in transferred]
    return Panel("section", "Transfer and recalibration", [Panel("tabs", "Label", tabs)])


def source_scores(chapter: Chapter) -> list[pl.DataFrame]:
    """Each transferred model's scores in the very release that it was trained on."""
    parts, trained_in = [], {}
    for file in prediction_files(chapter.release, chapter.out):
        trained_on = pl.read_parquet_metadata(file).get("trained_on", "")
        if main_external_test(trained_on.partition("/")[0]) == chapter.release.cohort:  # no other has such scores
            trained_in[file.stem] = releases_folder(chapter.out, trained_on)
    for folder in filter(Path.is_dir, sorted(set(trained_in.values()))):
        scores = Chapter(open_release(folder), chapter.out).tables["designs"].filter(design="transfer_source")
        models = [model for model in trained_in if trained_in[model] == folder]
        parts.append(scores.filter(pl.col("model").is_in(models)))
    return parts


def transfer_tab(chapter: Chapter, scores: pl.DataFrame, label: str) -> Panel:
    columns = pl.DataFrame(
        [(name, *pair) for name, pair in TRANSFER.items()], ["column", "design", "metric"], orient="row"
    )
    rows = columns.join(scores, on=["design", "metric"], maintain_order="left_right")
    data = pivot_metrics(rows.with_columns(metric="column"), ["model", "label", "profile"])
    sets = rows.sort(pl.col("value").is_null(), maintain_order=True).unique("design", keep="first", maintain_order=True)
    sizes = [
        f"{heading(DESIGNS[design])}: {n:,} samples, {note if value is None else f'{events:,} events'}."
        for design, n, events, value, note in sets["design", "n", "events", "value", "note"].rows()
    ]
    if not rows["value"].count():
        return Panel("section", label, sizes)
    title, caption = f"{label}: the same model at home and away", " ".join([TRANSFER_CAPTION, *sizes])
    return Panel("section", label, [chapter.table(f"{label}-transfer", title, data, caption, ("label",))])


def is_under_leakage(file: Path) -> bool:
    return file.stem.startswith("leak") or file.stem == "label_sensitivity"


def further_section(chapter: Chapter) -> Panel:
    others = (file for file in chapter.further_files if not is_under_leakage(file))
    files = [file for file in others if file not in importance_files(chapter)]
    return Panel("section", "Further results", [stored_table(chapter, file) for file in files])


def stored_table(chapter: Chapter, file: Path) -> Block:
    """A long table is shown one label at a time."""
    data, metadata = pl.read_parquet(file, glob=False), pl.read_parquet_metadata(file)
    if any(map(PATIENT_COLUMN.fullmatch, data.columns)) or any(kind.is_nested() for kind in data.dtypes):
        return f"{file.name} is left out, as it may hold patient rows. The report takes flat tables of aggregates."
    name, title, caption = f"table-{file.stem}", metadata.get("title", heading(file.stem)), metadata.get("caption", "")
    if "label" not in data.columns or data.height <= MAX_ROWS_WITHOUT_TABS:
        return Panel("fold", title, [chapter.table(name, title, data, caption)])
    tabs = []
    for (label,), rows in data.partition_by("label", as_dict=True).items():
        designs = set(rows.get_column("design", default=pl.Series()).drop_nulls())
        scope = {"label": str(label)}
        if len(designs) == 1 and designs <= {*DESIGNS}:
            scope["design"] = DESIGNS[designs.pop()]
        table = chapter.table(f"{name}-{label}", f"{title}: {', '.join(scope.values())}", rows, caption, tuple(scope))
        tabs.append(Panel("section", str(label), [table]))
    return Panel("fold", title, [Panel("tabs", "Label", tabs)])
