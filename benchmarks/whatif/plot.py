"""The figure of a what-if: the best plans' simulated labs, and their risks."""

from __future__ import annotations

from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from periop.benchmarks.whatif.plans import NOTHING
from periop.errors import PeriopError
from periop.files import written_aside

if TYPE_CHECKING:
    from periop.benchmarks.whatif.advice import WhatIf

MOST_PLANS = 5  # beside `none`
FORMATS = (".png", ".svg", ".pdf")


def write_plot(result: WhatIf, file: Path) -> None:
    if file.suffix not in FORMATS or file.is_dir():
        raise PeriopError(f"Cannot write a plot to {file}. Name a file that ends in one of {', '.join(FORMATS)}.")
    if result.risks.is_empty():
        raise PeriopError("Every plan is withheld for this sample, so there is nothing to plot.")
    best = result.ranking.filter(pl.col("withheld").is_null(), pl.col("plan") != NOTHING)["plan"][:MOST_PLANS]
    colours = {NOTHING: "black"} | {plan: f"C{index}" for index, plan in enumerate(best)}
    by_code = result.trajectories.partition_by("code")
    figure = Figure(figsize=(3.2 * len(by_code) + 5, 4), layout="constrained")
    *panels, last = figure.subplots(1, len(by_code) + 1, squeeze=False)[0]
    for panel, rows in zip(panels, by_code, strict=True):
        _draw_course(panel, rows, colours)
    _draw_risks(last, result, colours)
    figure.suptitle(f"Sample {result.sample_id}, simulated from {result.decision_time:%Y-%m-%d %H:%M}")
    figure.supxlabel(fill(" ".join(result.notes), 18 * int(figure.get_figwidth())), fontsize=7)
    with written_aside(file) as draft:
        figure.savefig(draft, format=file.suffix[1:], dpi=150)


def _draw_course(panel: Axes, rows: pl.DataFrame, colours: dict[str, str]) -> None:
    for plan, colour in colours.items():
        course = rows.filter(plan=plan)
        panel.plot(course["hours"], course["value"], color=colour)
        panel.fill_between(course["hours"], course["low"], course["high"], color=colour, alpha=0.08, linewidth=0)
    panel.set(title=rows["code"][0], xlabel="Hours from the decision", ylabel=rows["unit"][0] or "")


def _draw_risks(panel: Axes, result: WhatIf, colours: dict[str, str]) -> None:
    for plan, colour in colours.items():
        value, low, high = result.risks.filter(plan=plan, label=result.outcome)["value", "low", "high"].row(0)
        panel.plot([low, high], [plan, plan], color=colour)
        panel.plot([value], [plan], "o", color=colour)
    panel.invert_yaxis()
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.set(title=result.outcome, xlabel="Risk")
