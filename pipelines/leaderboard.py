"""A release's headline scores as rows of text, for the terminal and the Dagster UI."""

from typing import Any

import polars as pl

from periop.benchmarks.evaluation.designs import DESIGNS, USER_PROFILE
from periop.benchmarks.release import Release

HEADER = ["label", "model", "AUROC (95% interval)", "AUPRC, or error in days", "scored on", "events", "note"]


def leaderboard(release: Release, scores: pl.DataFrame) -> tuple[str, list[str], list[list[str]]]:
    """Title, header and rows: each label's models, best first within a design, as two designs are not comparable.

    Models with no number for one reason share a row.
    """
    profiles = sorted(set(scores["profile"].drop_nulls()) - {USER_PROFILE})
    marks = ["SYNTHETIC data"] * release.manifest.synthetic + [f"protocol {release.manifest.protocol}"]
    marks += [f"profile {profile}" for profile in profiles]
    rows = []
    for label in release.manifest.labels:
        mine = scores.filter(pl.col("metric").is_in(["auroc", "auprc", "mae"]), label=label)
        error = pl.when(metric="mae").then("value").otherwise(-pl.col("value"))
        fullest_design_first = -pl.len().over("design").cast(pl.Int64), "design"
        ranked = mine.filter(pl.col("metric") != "auprc").sort(*fullest_design_first, error, "model", nulls_last=True)
        for row in ranked.drop_nulls("value").iter_rows(named=True):
            cells = {each["metric"]: _interval(each) for each in mine.filter(model=row["model"]).iter_rows(named=True)}
            size = f"{row['n']:,} samples" if row["events"] is None else f"{row['events']:,} of {row['n']:,}"
            second = cells.get("auprc") or cells.get("mae", "")
            design = DESIGNS[row["design"]]
            model = f"{row['model']} ({row['profile']})" if len(profiles) > 1 else row["model"]
            rows.append([label, model, cells.get("auroc", ""), second, design, size, row["note"] or ""])
        unscored = ranked.filter(pl.col("value").is_null()).group_by("note", maintain_order=True).agg("model")
        for note, models in unscored.iter_rows():
            who = ", ".join(models) if len(models) < 3 else f"{len(models)} models"
            rows.append([label, who, "no score", "", "", "", note or ""])
    return f"{release.cohort} {release.version} ({', '.join(marks)})", HEADER, rows


def _interval(score: dict[str, Any]) -> str:
    if score["value"] is None:
        return ""
    bounds = "" if score["low"] is None else f" ({score['low']:.3f}-{score['high']:.3f})"
    return f"{score['value']:.3f}{bounds}"
