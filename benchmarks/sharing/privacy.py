"""Taking out of a fitted model what tells of single patients, without changing a prediction."""

import hashlib
import json
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from periop.benchmarks.sharing.card import FEWEST, ModelCard
from periop.benchmarks.sharing.describing import codes_of, rounded, table_of
from periop.benchmarks.training.fitted import Fitted
from periop.features.encoder import Encoder
from periop.features.inputs import Inputs
from periop.features.spline_table_encoder import SplineTableEncoder
from periop.features.table_encoder import Number, TableEncoder
from periop.features.token_encoder import Tokeniser
from periop.features.trajectory_encoder import TrajectoryEncoder
from periop.releases.release import Release

UNREAD = {"median": 0.0, "mean": 0.0, "scale": 1.0}


def mask(name: str, salt: str, is_code: bool) -> str:
    """A code keeps its category, which the encoders read."""
    digest = hashlib.sha256(f"{salt} {name}".encode()).hexdigest()[:16]
    return f"{name.partition('/')[0] + '/' if is_code else ''}withheld-{digest}"


class MaskedEncoder(Encoder):
    """Hides the same names in the patients' data as were hidden in `inner`, which so finds them again."""

    inner: Encoder
    salt: str

    def transform(self, inputs: Inputs) -> dict[str, NDArray[Any]]:
        table = table_of(self.inner)
        for name, levels in table.levels.items() if table else ():
            if name in inputs.features.columns:
                masks = self._masks(inputs.features[name], levels, is_code=False)
                inputs = replace(inputs, features=inputs.features.with_columns(pl.col(name).replace(masks)))
        if codes := codes_of(self.inner):
            masks = self._masks(inputs.events.select("code").unique().collect()["code"], codes, is_code=True)
            inputs = replace(inputs, events=inputs.events.with_columns(pl.col("code").replace(masks)))
        return self.inner.transform(inputs)

    def _masks(self, names: pl.Series, known: list[str], is_code: bool) -> dict[str, str]:
        masks, held = {name: mask(name, self.salt, is_code) for name in names.drop_nulls().unique()}, set(known)
        return {name: masked for name, masked in masks.items() if masked in held}


def scrubbed(fitted: Fitted, release: Release, card: ModelCard) -> Fitted:
    """Without unread statistics, or any name that the card does not show. Trees are changed in place."""
    _blur_extremes(fitted, release)
    encoder = _scrubbed(fitted.encoder, card)
    layout = replace(fitted.description.layout, encoding=encoder.describe())
    return replace(fitted, description=fitted.description.model_copy(update={"layout": layout}), encoder=encoder)


def rare_inputs(fitted: Fitted, release: Release, card: ModelCard) -> list[str]:
    """Those for which a scrubbed model still needs a median or cut point that came from very few patients."""
    patients, encoder = release.train.samples["subject_id"], fitted.encoder
    table = table_of(encoder)
    rare = [
        each.name
        for each in card.of_kind("number")
        if table and (each.used or _holds_values(table.numbers.get(each.name)))
        if patients.filter(release.train.features[each.name].is_not_null()).n_unique() < FEWEST
    ]
    if isinstance(encoder, Tokeniser | TrajectoryEncoder):
        cuts = encoder.edges if isinstance(encoder, Tokeniser) else encoder.scales
        ranged = {each.name for each in card.of_kind("event")}
        rare += [code for code, values in cuts.items() if values and code not in ranged]
    return rare


def _holds_values(number: Number | None) -> bool:
    return number is not None and number != number.model_copy(update=UNREAD)


def _scrubbed(encoder: Encoder, card: ModelCard) -> Encoder:
    shown = {each.name: each for each in card.inputs}

    def code(name: str) -> str:  # an action is one of periop's own words, and the world model reads its parts
        return name if name in shown or name.startswith("action/") else mask(name, card.version, is_code=True)

    changes: dict[str, Any] = {}
    if isinstance(encoder, TableEncoder):
        changes["levels"] = {
            name: [level if level in shown[name].levels else mask(level, card.version, False) for level in levels]
            for name, levels in encoder.levels.items()
        }
        if not isinstance(encoder, SplineTableEncoder):
            unread = (name for name in encoder.numbers if not encoder.scaled or not shown[name].used)
            changes["numbers"] = encoder.numbers | {
                name: encoder.numbers[name].model_copy(update=UNREAD) for name in unread
            }
    elif isinstance(encoder, Tokeniser):
        changes["edges"] = {code(name): edges for name, edges in encoder.edges.items()}
        changes["measured"] = [*map(code, encoder.measured)]
    elif isinstance(encoder, TrajectoryEncoder) and encoder.static:
        changes["static"] = _scrubbed(encoder.static, card)
        changes["codes"] = {category: [*map(code, names)] for category, names in encoder.codes.items()}
        changes["scales"] = {code(name): scale for name, scale in encoder.scales.items()}
    return encoder.model_copy(update=changes)


def _blur_extremes(fitted: Fitted, release: Release) -> None:
    """To part the known values from the blanks, XGBoost cuts at twice the most extreme one. Round such a cut."""
    trees: Any = getattr(fitted.model, "trees", fitted.model)
    if not hasattr(trees, "boosters") or not isinstance(fitted.encoder, TableEncoder):
        return
    train, test = (fitted.encoder.transform(split.inputs())["table"] for split in (release.train, release.test))
    lowest, highest = np.fmin.reduce(train), np.fmax.reduce(train)
    for target, booster in enumerate(trees.boosters):
        columns = trees.columns(trees.selected[target]) if hasattr(trees, "selected") else range(train.shape[1])
        content = json.loads(booster.save_raw("json"))
        for tree in content["learner"]["gradient_booster"]["model"]["trees"]:
            cuts = tree["split_conditions"]
            for node, (left, position) in enumerate(zip(tree["left_children"], tree["split_indices"], strict=True)):
                if left < 0 or position >= len(columns):  # a leaf, or a margin that the ensemble adds
                    continue
                cut, column = cuts[node], columns[position]
                if np.isfinite(cut) and not lowest[column] <= cut <= highest[column]:
                    blurred = rounded(cut, 1, ROUND_CEILING if cut > highest[column] else ROUND_FLOOR)
                    if np.array_equal(test[:, column] < cut, test[:, column] < blurred):
                        cuts[node] = blurred
        booster.load_model(bytearray(json.dumps(content).encode()))
