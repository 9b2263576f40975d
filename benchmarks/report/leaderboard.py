"""The scores of a release: an overview, then everything about each label."""

import polars as pl

from periop.benchmarks.evaluation.designs import DESIGNS, HEADLINE_ORDER
from periop.benchmarks.evaluation.measure import METRICS
from periop.benchmarks.report.blocks import Block, Group, Table
from periop.benchmarks.report.board import Board, widened
from periop.benchmarks.report.chapter import Chapter
from periop.benchmarks.report.comparisons import comparison_tables, reclassification_table, subgroup_table
from periop.benchmarks.report.plots import importance_figures, score_figures

INTERVALS = {
    "out_of_bag": "Mean and 2.5th to 97.5th percentile of {runs} refits, each scored on the patients it left out.",
    "cross_validation": "Out-of-fold predictions, pooled. 95% intervals from 1,000 resamples of patients.",
}
RESAMPLED = "95% intervals from 1,000 resamples of patients."


def results_section(chapter: Chapter) -> Group:
    release, (source, figures) = chapter.release, chapter.paper
    caption = f"{source} periop measured none of these. Cohorts, labels and protocols differ from the ones here."
    papers = Table(
        "papers_figures", "The paper's own figures", figures.with_columns(source=pl.lit(source)), caption, ("source",)
    )
    if chapter.tables["scores"].is_empty():
        is_descriptive = release.manifest.spec.role == "descriptive"
        remedy = f"No model has been scored on this release. Run periop benchmark {release.cohort}, or periop score."
        blocks: list[Block] = ["This cohort is descriptive: no model is trained on it." if is_descriptive else remedy]
    else:
        labels = [label for label in release.manifest.labels if label in chapter.tables["scores"]["label"]]
        blocks = [overview(chapter), Group("tabs", "Label", [label_tab(chapter, label) for label in labels])]
    return Group("section", "Results", [*blocks, Group("fold", papers.title, [papers])])


def overview(chapter: Chapter) -> Table:
    """One row for each label: its leading model in the design that leads."""
    rows = []
    for label, kind in chapter.release.manifest.labels.items():
        scores = chapter.tables["scores"].filter(label=label, metric=METRICS[kind][0])
        if boards := Board.all_of(chapter, label):
            board = boards[0]
            scores = board.scores.filter(model=board.models[0], metric=board.metric)
        else:
            scores = scores.head(1).with_columns(model=pl.lit(None, str))
        rows.append(scores.with_columns(pl.col("metric").str.to_uppercase()))
    data = pl.concat(rows).select(
        "label", "design", "n", "events", "model", "metric", "value", "low", "high", "note", "profile"
    )
    caption = "The best of several models is flattered by having been picked. The paired tests say whether it leads."
    return chapter.table("overview", "The leading model for each label", data, caption * (data["value"].count() > 0))


def label_tab(chapter: Chapter, label: str) -> Group:
    description = chapter.release.manifest.spec.labels[label].description
    parts = [board_blocks(board) for board in Board.all_of(chapter, label)]
    first = parts[0].blocks if parts else []
    importance = Group("figures", "", importance_figures(chapter, label))
    blocks = [
        description,
        *unscored(chapter, label),
        *first,
        Group("fold", "Feature importance", [importance]),
        *parts[1:],
    ]
    return Group("section", label, blocks)


def unscored(chapter: Chapter, label: str) -> list[str]:
    designs = HEADLINE_ORDER[chapter.release.manifest.spec.family]
    rows = chapter.tables["designs"].filter(pl.col("design").is_in(designs), label=label)
    short = rows.filter(pl.col("value").is_null().all().over("design")).unique("design", maintain_order=True)
    unfitted = (
        chapter.tables["scores"].filter(pl.col("design").is_null(), label=label).unique("model", maintain_order=True)
    )
    return [
        *(f"No score for the {DESIGNS[design]}: it has {note}." for design, note in short["design", "note"].rows()),
        *(f"{model} was not fitted: {note}" for model, note in unfitted["model", "note"].rows()),
    ]


def board_blocks(board: Board) -> Group:
    comparisons = Group("fold", "Paired comparisons", comparison_tables(board))
    subgroups = Group("fold", "Subgroups and reclassification", [subgroup_table(board), reclassification_table(board)])
    blocks = [leaderboard(board), Group("figures", "", score_figures(board)), comparisons, subgroups]
    return Group("fold", f"The same label on the {DESIGNS[board.design]}", blocks)


def leaderboard(board: Board) -> Table:
    scores, chapter = board.scores, board.chapter
    lead = scores.filter(metric=board.metric).select(
        "model",
        "runs",
        pl.col("run_sd").alias("sd_over_runs"),
        "note",
        "label",
        "design",
        "n",
        "events",
        "profile",
    )
    data = widened(scores, ["model"]).join(board.papers, on="model", how="left").join(lead, on="model")
    data = data.sort(pl.col("model").replace_strict(board.models, range(len(board.models))))
    caption = [INTERVALS.get(board.design, RESAMPLED).format(runs=scores["runs"].max())]
    hidden = ["label", "design", "n", "events", "paper_ece", "brier_uncalibrated"]
    if (scores["runs"] == 1).all() or board.design == "out_of_bag":
        hidden += ["runs", "sd_over_runs"]
    else:
        caption.append(f"Scores are means over runs (repeats and seeds), and the SD is that of {board.metric.upper()}.")
    if (notes := data["note"].unique()).len() == 1:
        hidden.append("note")
        caption += [f"Note: {notes[0]}."] if notes[0] else []
    if data["paper_auroc"].count():
        caption.append("The paper's figures are its own, from other data and protocols.")
    title = f"{board.label}: {board.facts}"
    return chapter.table(board.file("leaderboard"), title, data, " ".join(caption), tuple(hidden))
