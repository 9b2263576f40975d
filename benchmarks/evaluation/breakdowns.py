"""A closer look at a scored set: by subgroup, against ASA class, and along curves."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import polars as pl

from periop.benchmarks.evaluation.designs import TREAT_ALL
from periop.benchmarks.evaluation.measure import RECLASSIFICATION_THRESHOLD
from periop.benchmarks.evaluation.scored_set import ScoredSet, shortage
from periop.benchmarks.evaluation.tables import COLUMNS, ScoreRow
from periop.benchmarks.statistics import curves
from periop.benchmarks.statistics.curves import SMALLEST_GROUP
from periop.benchmarks.statistics.delong import delong
from periop.benchmarks.statistics.significance import odds_ratio

CURVES = {
    "roc": curves.roc,
    "precision_recall": curves.precision_recall,
    "calibration": curves.calibration,
    "decision": curves.net_benefit,
}
MAX_RUNS_IN_A_CURVE = 50


def subgroup_rows(scored: ScoredSet) -> Iterator[ScoreRow]:
    predictions = [forecast.predictions for forecast in scored.forecasts.values()]
    groups = scored.rows.select(pl.col("^group_.*$").exclude("group_hospital").cast(pl.String).fill_null("unknown"))
    for group in groups:
        for level in group.unique().sort():
            members = (group == level).to_numpy()
            outcome, risks = scored.outcome[members], [runs[:, members] for runs in predictions]
            common = {**scored.key, "group": group.name.removeprefix("group_"), "level": level, "n": len(outcome)}
            if len(outcome) < SMALLEST_GROUP:  # its outcomes would be a few patients' own
                note = f"fewer than {SMALLEST_GROUP} samples"
                yield from ({"model": model, **common, "note": note} for model in scored.forecasts)
                continue
            reason = shortage("binary", pl.DataFrame({"outcome": outcome}))
            common |= {"events": int(outcome.sum()), "observed": outcome.mean(), "note": reason}
            aurocs = np.full((len(risks), 3), np.nan)
            if not reason:
                aurocs = delong(outcome, scored.patients[members], risks).intervals()
            for model, risk, (auroc, low, high) in zip(scored.forecasts, risks, aurocs, strict=True):
                yield {"model": model, **common, "predicted": risk.mean(), "auroc": auroc, "low": low, "high": high}


def reclassification_rows(scored: ScoredSet) -> Iterator[ScoreRow]:
    """ASA I-II or III+, against a risk below or from 0.20. Counts are means over runs; odds are against low-low."""
    asa = next(iter(scored.rows.select("^group_asa(_proxy)?$")), None)
    if asa is None:
        return
    classes = {name: (asa == name).fill_null(False).to_numpy() for name in ("I-II", "III+")}
    for model, forecast in scored.forecasts.items():
        high = (forecast.predictions >= RECLASSIFICATION_THRESHOLD).mean(axis=0)
        risks = {"low": 1 - high, "high": high}
        cells = {(name, risk): classes[name] * risks[risk] for name, risk in product(classes, risks)}
        counts = {cell: (share[scored.outcome].sum(), share.sum()) for cell, share in cells.items()}
        reference = counts["I-II", "low"]
        for (asa_class, risk), (events, n) in counts.items():
            row: dict[str, object] = {"model": model, **scored.key, "against": asa.name.removeprefix("group_")}
            row |= {"asa_class": asa_class, "model_risk": risk, "n": n}
            if n >= SMALLEST_GROUP:
                row["observed"] = events / n
            if min(n, reference[1]) >= SMALLEST_GROUP and (asa_class, risk) != ("I-II", "low"):
                row |= zip(("odds_ratio", "low", "high"), odds_ratio(events, n, *reference), strict=True)
            yield row


def curve_points(scored: ScoredSet) -> pl.DataFrame:
    """Each model's curves, as the mean over its runs."""
    drawn = {name: curve for name, curve in CURVES.items() if scored.kind == "binary" or name != "decision"}
    lines = {}
    for model, forecast in scored.forecasts.items():
        runs = [(scored.outcome[run.rows], run.prediction) for run in forecast.runs[:MAX_RUNS_IN_A_CURVE]]
        for name, curve in drawn.items():
            points = [np.array(curve(outcome, risk)) for outcome, risk in runs if 0 < outcome.mean() < 1]
            most = max(line.shape[1] for line in points)  # small out-of-bag draws have fewer calibration groups
            lines[model, name] = np.mean([line for line in points if line.shape[1] == most], axis=0)
    if "decision" in drawn:
        lines[TREAT_ALL, "decision"] = np.array(curves.net_benefit(scored.outcome, np.ones(len(scored.outcome))))
    parts = [(model, name, x.tolist(), y.tolist()) for (model, name), (x, y) in lines.items()]
    table = pl.DataFrame(parts, schema=["model", "curve", "x", "y"], orient="row").explode("x", "y")
    return table.with_columns(label=pl.lit(scored.label), design=pl.lit(scored.design)).select(*COLUMNS["curves"])
