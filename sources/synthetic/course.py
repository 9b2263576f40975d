"""Where an episode leads: intensive care, a return to it, discharge and death."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import stack
from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.outcomes import COMPLICATIONS
from periop.sources.synthetic.physiology import state

LONGEST_STAY_HOURS = 24 * 24  # leaves time to die at home within 30 days
DRIFT_LOG_ODDS = 1.4
LAST_ONSET = pl.max_horizontal(f"onset_{outcome}" for outcome in COMPLICATIONS)


def with_course(dice: Dice, episodes: pl.DataFrame, icu_only: bool) -> pl.DataFrame:
    """`icu_only`: as in eICU, everyone goes to intensive care, and stays while complications arise."""
    return _discharged(dice, _returned(dice, _intensive_care(dice, episodes, icu_only)))


def _burden(*organs: str) -> pl.Expr:
    return pl.mean_horizontal(state(organ, lit(0)) for organ in organs)


def _intensive_care(dice: Dice, episodes: pl.DataFrame, icu_only: bool) -> pl.DataFrame:
    need = (_burden("heart", "lung", "frailty") * 1.5 + col("site_shift")).exp()
    planned = dice.chance(1 - (1 - col("icu")) ** need) | icu_only
    # After heart surgery the bed is assigned while the patient is still in theatre.
    arrival = when("heart_surgery").then(col("op_start") + 2).otherwise(pl.coalesce("op_end", col("admit") + 2))
    rows = episodes.with_columns(
        icu_in=when(planned).then(arrival).otherwise(col("onset_respiratory_failure") - 1),
        reintubated_until=col("onset_respiratory_failure") + dice.uniform(20, 170),
    )
    leaves = [col("icu_in") + 18 + dice.around(20, 0.6).clip(0, 100), col("reintubated_until") + 12]
    if icu_only:
        leaves.append(LAST_ONSET + 24)
    return rows.with_columns(icu_out=when(col("icu_in").is_not_null()).then(pl.max_horizontal(leaves)))


def _returned(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """`drift` is 1 when the vital signs worsen over the ICU stay and -1 when they pass through the same values in
    reverse. It sways a return to the ICU and nothing else, so only a model that sees order can use it."""
    rows = episodes.with_columns(drift=dice.pick({1: 1, -1: 1}))
    log_odds = -1.6 + DRIFT_LOG_ODDS * col("drift") + 1.2 * _burden("heart", "lung")
    returns = col("surgical") & dice.chance(sigmoid(log_odds - 1.2 * ~col("heart_surgery")))
    rows = rows.with_columns(return_in=when(returns).then(col("icu_out") + dice.uniform(10, 70)))
    return rows.with_columns(return_out=col("return_in") + dice.uniform(20, 60))


def _discharged(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    complications = pl.sum_horizontal(COMPLICATIONS)
    days = dice.around(4.2, 0.25) * (0.55 * col("severity") + 0.2 * _burden("frailty")).exp() + 1.5 * complications
    last_icu_out = pl.max_horizontal("icu_out", "return_out")
    ready = pl.max_horizontal(days * 24, LAST_ONSET + 48, last_icu_out + 20, lit(30)).clip(0, LONGEST_STAY_HOURS)
    rows = episodes.with_columns(
        discharge=(ready / 24).ceil() * 24 + dice.uniform(10, 18),
        dies_in_hospital=col("mortality").fill_null(False) & dice.chance(0.75),
    )
    rows = rows.with_columns(dies_in_icu=col("dies_in_hospital") & last_icu_out.is_not_null() & dice.chance(0.5))
    returned = col("return_in").is_not_null()
    return rows.with_columns(
        icu_out=when(col("dies_in_icu") & ~returned).then("discharge").otherwise("icu_out"),
        return_out=when(col("dies_in_icu") & returned).then("discharge").otherwise("return_out"),
        death=when("dies_in_hospital")
        .then("discharge")
        .when("mortality")
        .then(dice.uniform(col("discharge") + 24, 29 * 24)),
        readmission_day=(col("discharge") // 24).cast(pl.Int64) + dice.integer(2, 26),
    )


def while_alive(episodes: pl.DataFrame) -> pl.DataFrame:
    """Drop what would have come after a patient's death."""
    last_visit = col("visit").filter(col("death").is_not_null()).min().over("patient")
    return episodes.filter((col("visit") <= last_visit).fill_null(True))


def icu_spells(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """One row per spell of intensive care: `before` the operation, the `first` after it, or a `return`."""
    before = episodes.filter(col("early") & ~col("elective") & dice.chance(0.12))
    spells = stack(
        before.select("episode", kind=lit("before"), start=col("admit") + 2, end=dice.uniform(-30, -4)),
        episodes.select("episode", kind=lit("first"), start="icu_in", end="icu_out"),
        episodes.select("episode", kind=lit("return"), start="return_in", end="return_out"),
    ).drop_nulls("start")
    return spells.with_columns(
        spell=col("episode") * 3 + col("kind").replace_strict({"before": 0, "first": 1, "return": 2})
    )
