"""Shapley values for any model, by sampling the order in which a typical patient's inputs become this one's.

They need no other patient's row. They add up exactly, and for a linear model each of them is exact.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from periop.benchmarks.training.fitted import Fitted
from periop.features.inputs import Inputs
from periop.models.interface import Floats

ORDERS = 4  # each is also taken backwards
OTHER_EVENTS = "(other events)"


def sampled_shapley(
    fitted: Fitted, inputs: Inputs, typical: Mapping[str, float | str | None], codes: list[str]
) -> tuple[list[str], Floats]:
    """The inputs' names, and (samples, names + 1, targets). The last is the baseline: `typical`, with no events."""
    names = [*typical, *codes, OTHER_EVENTS]
    player = pl.col("code").replace_strict(codes, range(len(typical), len(names) - 1), default=len(names) - 1)
    events = inputs.events.filter(bool(codes)).with_columns(player=player.cast(pl.Int64)).collect()
    shares = np.zeros((len(inputs), len(names) + 1, len(fitted.description.targets)))
    for row, own in enumerate(inputs.features.iter_rows(named=True)):
        seen = events.filter(sample_id=own["sample_id"]).drop("sample_id")
        changed = [number for number, (name, value) in enumerate(typical.items()) if own[name] != value]
        players = np.array([*changed, *seen["player"].unique().sort()], int)
        turns = np.random.default_rng(0).permuted(np.tile(np.arange(len(players)), (ORDERS, 1)), axis=1)
        turns = np.vstack([turns, len(players) - 1 - turns])
        steps = len(players) + 1
        present = np.zeros((len(turns) * steps, len(names)), np.int8)  # a made-up patient for each order and step
        present[:, players] = (turns[:, None] < np.arange(steps)[:, None]).reshape(len(present), len(players))
        ids = pl.Series("sample_id", np.arange(len(present)))
        features = inputs.features[np.full(len(present), row)].with_columns(
            ids,
            *(
                pl.Series(name, [typical[name], own[name]], inputs.features.schema[name]).gather(present[:, number])
                for number in changed
                for name in [names[number]]
            ),
        )
        shown = pl.DataFrame(np.argwhere(present), {"sample_id": pl.Int64, "player": pl.Int64}, orient="row")
        samples = inputs.samples[np.full(len(present), row)].with_columns(ids)
        made_up = Inputs(samples, features, shown.lazy().join(seen.lazy(), on="player").drop("player"), inputs.codes)
        margins = fitted.model.predict(fitted.encoder.transform(made_up)).astype(float).reshape(len(turns), steps, -1)
        shares[row, players] = np.take_along_axis(np.diff(margins, axis=1), turns[..., None], axis=1).mean(axis=0)
        shares[row, -1] = margins[:, 0].mean(axis=0)
    return names, shares
