"""The figure of a what-if: some plans' simulated labs, and their risks."""

from pathlib import Path

import polars as pl
from vl_convert import svg_to_pdf, svg_to_png

from periop.benchmarks.report.charts import Axis, Estimate, Series, interval_chart, line_chart, side_by_side
from periop.benchmarks.report.svg import INK, PALETTE, round_range
from periop.errors import PeriopError
from periop.files import written_aside

FORMATS = {".png": lambda svg: svg_to_png(svg, scale=2), ".svg": str.encode, ".pdf": svg_to_pdf}


def write_plot(file: Path, title: str, trajectories: pl.DataFrame, risks: pl.DataFrame, footer: str) -> None:
    """`risks` has a row for each plan to draw, all of one label. The first plan is the reference."""
    if file.suffix not in FORMATS or file.is_dir():
        raise PeriopError(f"Cannot write a plot to {file}. Name a file that ends in one of {', '.join(FORMATS)}.")
    colours = dict(zip(risks["plan"], [INK, *PALETTE], strict=False))
    drawn = trajectories.filter(pl.col("plan").is_in(list(colours)))
    charts = [_trajectory_chart(rows, colours) for rows in drawn.partition_by("code")]
    estimates = [
        Estimate(plan, 100 * value, 100 * low, 100 * high, colour=colours[plan])
        for plan, value, low, high in risks["plan", "value", "low", "high"].rows()
    ]
    charts.append(interval_chart(risks["label"][0], estimates, "Risk in per cent", ""))
    with written_aside(file) as draft:
        draft.write_bytes(FORMATS[file.suffix](side_by_side(title, charts, footer)))


def _trajectory_chart(rows: pl.DataFrame, colours: dict[str, str]) -> str:
    series = []
    for plan, colour in colours.items():
        value, low, high = (rows.filter(plan=plan)["hours", part].rows() for part in ("value", "low", "high"))
        series.append(Series(plan, value, colour, band=[*low, *reversed(high)]))
    x_axis = Axis("Hours from the decision", 0, max(rows["hours"]))
    y_axis = Axis(rows["unit"][0] or "", *round_range([*rows["value"], *rows["low"], *rows["high"]]))
    return line_chart(rows["code"][0], series, x_axis, y_axis, "")
