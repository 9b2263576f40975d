"""Five preoperative treatments: who is given each, and what it does.

They go to patients who are on a ward at the decision time. The choice depends only on age and on the work-up's
results, which are on file by then, so nothing hidden confounds it. A treatment acts by moving an organ's burden, which
later labs show and every risk depends on.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.physiology import untreated
from periop.sources.synthetic.population import ORGANS

DECISION_HOUR = -48
LEAST_CHANCE, GREATEST_CHANCE = 0.06, 0.7  # anyone may get any treatment, or go without

INDICATIONS = {
    "beta_blocker": -1.0 + 1.3 * col("seen_heart") + 0.5 * (col("seen_kidney") + col("seen_frailty")),
    "physiotherapy": -1.0 + 1.3 * col("seen_lung") + 0.5 * (col("seen_heart") + col("seen_frailty")),
    "nutrition": -1.0 + 1.3 * col("seen_frailty") + 0.5 * (col("seen_kidney") + col("seen_lung")),
    "proton_pump_inhibitor": -0.9
    + 0.6 * (col("seen_frailty") + col("seen_kidney") + col("seen_heart"))
    + 0.02 * (col("age") - 65),
    "nsaid": -1.2 - 0.8 * col("seen_kidney") - 0.5 * col("seen_heart"),
}
TREATMENTS = tuple(INDICATIONS)

# The range, over seeds, of the change in an organ's burden for the patients who respond most.
EFFECT_RANGES = {
    "beta_blocker": {"heart": (-2.4, -1.6)},
    "physiotherapy": {"lung": (-2.4, -1.6)},
    "nutrition": {"frailty": (-2.4, -1.6)},
    "proton_pump_inhibitor": {},
    "nsaid": {"kidney": (1.0, 1.6), "heart": (0.5, 0.9)},
}
Effects = dict[str, dict[str, float]]


def draw_effects(seed: int) -> Effects:
    generator = np.random.default_rng(seed)
    return {
        treatment: {organ: round(generator.uniform(*sizes), 3) for organ, sizes in organs.items()}
        for treatment, organs in EFFECT_RANGES.items()
    }


def moved(organ: str, plan: Mapping[str, pl.Expr], effects: Effects) -> pl.Expr:
    """The change in a burden when `plan` says who gets which treatment. The worse the organ, the more it responds."""
    size = sum((given * effects[treatment].get(organ, 0.0) for treatment, given in plan.items()), lit(0.0))
    return size * sigmoid(2 * untreated(organ, lit(DECISION_HOUR)))


def with_treatments(dice: Dice, episodes: pl.DataFrame, effects: Effects) -> pl.DataFrame:
    """Add `propensity_*`, `received_*` and each organ's `moved_*`."""
    rows = episodes.with_columns(
        when("early")
        .then(LEAST_CHANCE + (GREATEST_CHANCE - LEAST_CHANCE) * sigmoid(indication))
        .otherwise(0.0)
        .alias(f"propensity_{treatment}")
        for treatment, indication in INDICATIONS.items()
    )
    rows = rows.with_columns(dice.chance(col(f"propensity_{name}")).alias(f"received_{name}") for name in TREATMENTS)
    return rows.with_columns(moved(organ, received(), effects).alias(f"moved_{organ}") for organ in ORGANS)


def received() -> dict[str, pl.Expr]:
    return {treatment: col(f"received_{treatment}") for treatment in TREATMENTS}
