"""One sample's events as a figure: a row for each code, and time on an axis that stretches near the prediction."""

import math
from collections.abc import Sequence

import polars as pl

from periop.errors import PeriopError
from periop.figures.plot import Plot
from periop.figures.svg import INK, LINE, MUTED, PALETTE, RULE, Canvas, LinearScale
from periop.nearest import did_you_mean
from periop.releases.manifest import Manifest

WIDTH, LEFT, RIGHT, NAME_LENGTH = 820, 290, 690, 46
TICKS = {"10 y": 87600, "1 y": 8760, "30 d": 720, "7 d": 168, "1 d": 24, "6 h": 6, "1 h": 1}  # hours before


def draw_timeline(
    manifest: Manifest, sample: pl.DataFrame, events: pl.DataFrame, codes: pl.DataFrame, shown: Sequence[str], most: int
) -> Plot:
    """`sample` is its row of `samples`, and `events` are its own."""
    facts, known = sample.row(0, named=True), [*codes["code"], *codes["category"].unique()]
    for start in shown:
        if not codes["code"].str.starts_with(start).any():
            raise PeriopError(f"No code begins with {start!r}. {did_you_mean(start, known)}`.codes` lists them.")
    zero = facts["prediction_time"] or events["time"].max()
    rows = _rows(events, codes, pl.lit(zero, pl.Datetime), shown)
    drawn = rows.sort("latest", "code", descending=[True, False]).head(most).sort("code")

    canvas = Canvas(WIDTH, f"Sample {facts['sample_id']} of {manifest.cohort}")
    hours = [hour for each in (*drawn["happened"], *drawn["known"]) for hour in each]
    x = LinearScale(_stretched(min([-1, *hours])) - 0.2, _stretched(max([0, *hours])) + 0.2, LEFT, RIGHT)
    top, bottom = canvas.top + 8, canvas.top + 8 + LINE * max(drawn.height, 1)
    _axis(canvas, x, top, bottom, "the prediction" if facts["prediction_time"] else "the last event")
    colours = dict(zip(drawn["category"].unique(maintain_order=True), PALETTE * 2, strict=False))
    for number, row in enumerate(drawn.iter_rows(named=True)):
        y, colour = top + LINE * (number + 0.5), colours[row["category"]]
        name = f"{row['category']}: {row['description']}"
        canvas.text(LEFT - 8, y + 4, name[: NAME_LENGTH - 1] + "…" * (len(name) >= NAME_LENGTH), "end", font_size=11)
        # A recording has hundreds of events to a pixel.
        spans = zip(*([round(x(_stretched(hour))) for hour in row[key]] for key in ("happened", "known")), strict=True)
        for happened, available in sorted({*spans}):
            canvas.line([(happened, y), (available, y)], colour)
            canvas.add("circle", cx=happened, cy=y, r=2.6, fill=colour)
        if row["value"] is not None:
            canvas.text(RIGHT + 8, y + 4, f"{row['value']:g} {row['unit'] or ''}".strip(), font_size=11)

    labels = (f"{name} {'unknown' if (v := facts[f'label_{name}']) is None else f'{v:g}'}" for name in manifest.labels)
    notes = [
        "A dot is when it happened, and its line runs until it was known. The last value is on the right.",
        f"These are the {drawn.height} codes seen last, of {rows.height}." if drawn.height < rows.height else "",
        f"Labels: {', '.join(labels)}.",
        f"{manifest.version}; {'synthetic data' if manifest.synthetic else 'patient data'}.",
    ]
    return Plot(canvas.finish(bottom + 52, " ".join(filter(None, notes))))


def _rows(events: pl.DataFrame, codes: pl.DataFrame, zero: pl.Expr, shown: Sequence[str]) -> pl.DataFrame:
    """One for each code. An event with no time, such as a descriptive cohort's age, stands at zero."""
    happened, known = (
        ((pl.col(name) - zero).dt.total_seconds() / 3600).fill_null(0) for name in ("time", "available_at")
    )
    return (
        events.filter(pl.any_horizontal(pl.col("code").str.starts_with(start) for start in shown or [""]))
        .sort("time", "value")
        .group_by("code")
        .agg(happened=happened, known=known, latest=happened.max(), value=pl.col("value").last())
        .join(codes, on="code")
    )


def _stretched(hours: float) -> float:
    return math.copysign(math.log1p(abs(hours)), hours)


def _axis(canvas: Canvas, x: LinearScale, top: float, bottom: float, zero: str) -> None:
    for name, hours in [*TICKS.items(), ("0", 0)]:
        if (at := x(_stretched(-hours))) >= x.start:
            canvas.line([(at, top), (at, bottom)], RULE if hours else INK, dashed=not hours)
            canvas.text(at, bottom + LINE, name, "middle", fill=MUTED, font_size=11)
    canvas.text((x.start + x.end) / 2, bottom + 32, f"Time before {zero}, on a log scale", "middle")
