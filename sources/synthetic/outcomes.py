"""Risks, and the outcomes drawn from them.

Outcomes are independent given the latent state, and a death always comes after every complication drawn for that
patient. So a risk here is exactly the chance of that label, with no competing event.
"""

from collections.abc import Mapping

import polars as pl
from polars import col, when

from periop.sources.synthetic.catalogue import entries
from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.treatments import Effects, moved, received

ANY_COMPLICATION = ("aki", "sepsis", "cardiac", "respiratory_failure", "vte")
DPWM_OUTCOMES = ("mortality", *ANY_COMPLICATION)
BURDENS = {entry["outcome"]: entry for entry in entries("outcomes")}
COMPLICATIONS = tuple(name for name, entry in BURDENS.items() if "diagnosis" in entry)
TREND_WEIGHT = 0.8  # of two patients at the same level, the one who is getting worse is at more risk


def risk(outcome: str, plan: Mapping[str, pl.Expr], effects: Effects) -> pl.Expr:
    """The chance of `outcome` under `plan`; null where the patient has it already or has no operation."""
    log_odds = BURDENS[outcome]["base"] + col("severity") + col("site_shift")
    for organ, weight in BURDENS[outcome]["burden"].items():
        burden = col(f"level_{organ}") + TREND_WEIGHT * col(f"trend_{organ}") + moved(organ, plan, effects)
        log_odds += weight * burden
    return when(col("surgical") & ~_has_already(outcome)).then(sigmoid(log_odds))


def _has_already(outcome: str) -> pl.Expr:
    chronic = {"aki": col("chronic_dialysis"), "arrhythmia": col("chronic_fibrillation")}
    return chronic.get(outcome, col("presenting").eq_missing(outcome))


def with_outcomes(dice: Dice, episodes: pl.DataFrame, effects: Effects) -> pl.DataFrame:
    """Add one nullable flag per outcome, and `onset_*` in hours: from the day after the operation, or on arrival."""
    rows = episodes.with_columns(presenting=when(~col("elective") & dice.chance(0.2)).then("presents"))
    rows = rows.with_columns(dice.chance(risk(outcome, received(), effects)).alias(outcome) for outcome in BURDENS)
    onsets = {
        f"onset_{outcome}": when(outcome)
        .then(dice.uniform(36, 70) if outcome == "respiratory_failure" else dice.uniform(27, 100))
        .when(col("presenting") == outcome)
        .then(col("admit") + 0.5)
        for outcome in COMPLICATIONS
    }
    return rows.with_columns(
        **onsets, intensity=dice.uniform(0.8, 1.6), readmission=col("readmission") & ~col("mortality")
    )
