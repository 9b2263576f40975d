"""The recipe of a model that a user names as FILE.py:FUNCTION."""

import hashlib
import os
import sys
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import Any

from periop.benchmarks.training.names import own_place
from periop.benchmarks.training.own_options import OwnOptions
from periop.benchmarks.training.recipe import Component, OwnModel, Recipe
from periop.benchmarks.training.zoo import recipe_of
from periop.errors import PeriopError
from periop.files import hashed
from periop.models.own_code import OwnCode, OwnRun

ENCODED_LIKE = {"table": "dnn", "raw_table": "xgboost", "tokens": "seq_transformer", "trajectories": "lstm"}
SIZES = {"n_inputs": 64, "n_outputs": 1}  # stand in until there is data
ESTIMATOR = Component(path="periop.models.own_estimator:OwnEstimator")
MODULE = Component(
    path="periop.models.own_module:OwnModule",
    settings={"weight_decay": 0.01},
    paper={"epochs": 200, "patience": 20, "batch_size": 64, "learning_rate": 0.0003},
    quick={"epochs": 15, "patience": 4, "batch_size": 128, "learning_rate": 0.003},
)


def recipe_for(model: str) -> Recipe:
    """Of a built-in model, or of FILE.py:FUNCTION. That runs the file and calls the function, to see what it makes."""
    if not (place := own_place(model)):
        return recipe_of(model)
    run = OwnRun(code := OwnCode.read(*place))
    with run.active():
        options, parameters = getattr(run.function, "periop_options", OwnOptions()), run.parameters
    defaults = _defaults(code, parameters)
    with run.active():
        kind = _kind(run.made(SIZES))
    if kind is None:
        raise PeriopError(
            f"{code} must return a PyTorch module, or a scikit-learn classifier that has predict_proba or "
            "decision_function."
        )
    of_the_loop = kind.under("paper")
    if unknown := [name for name in options.search if name not in defaults | of_the_loop]:
        raise PeriopError(f"{code} searches for {unknown[0]}. Make that an argument of the function, with a default.")
    chosen = {name: value for name, value in defaults.items() if name in options.search or name in of_the_loop}
    if wrong := [name for name, value in chosen.items() if not isinstance(value, int | float)]:
        raise PeriopError(f"{code}: the default of {wrong[0]} must be a number, as the first trial uses it.")
    encoder = recipe_of(ENCODED_LIKE[options.reads]).encoder
    code = replace(code, data=_data(code, options.files))
    return Recipe(
        families=(),
        encoder=encoder if options.features is None else encoder.with_settings(features=options.features),
        model=kind.with_settings(**chosen),
        search=options.search,
        predicts_days=kind is MODULE,
        own=OwnModel(code, _digests(code)),
    )


def _defaults(code: OwnCode, parameters: dict[str, Parameter]) -> dict[str, Any]:
    starred = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    defaults = {
        name: each.default for name, each in parameters.items() if name not in SIZES and each.kind not in starred
    }
    if lacking := [name for name, value in defaults.items() if value is Parameter.empty]:
        raise PeriopError(f"{code} needs a default for {lacking[0]}. periop fills in only n_inputs and n_outputs.")
    return defaults


def _kind(made: object) -> Component | None:
    if "torch" in sys.modules and isinstance(made, sys.modules["torch"].nn.Module):
        return MODULE
    if isinstance(made, type) or not hasattr(made, "fit"):
        return None
    # A stack has these methods only once it is fitted.
    is_classifier = hasattr(made, "__sklearn_tags__") and made.__sklearn_tags__().estimator_type == "classifier"
    return ESTIMATOR if is_classifier or hasattr(made, "predict_proba") or hasattr(made, "decision_function") else None


def _data(code: OwnCode, listed: list[Path]) -> tuple[Path, ...]:
    paths = [code.file.parent / path.expanduser() for path in listed]
    if absent := [path for path in paths if not path.exists()]:
        raise PeriopError(f"{code} lists {absent[0]} in `files`, and there is no such file or folder.")
    return tuple(file for path in paths for file in [path, *sorted(path.rglob("*"))] if file.is_file())


def _digests(code: OwnCode) -> dict[str, str]:
    """By each file's path from the model's own. Line ends, which change on the way to another system, do not count."""
    found = {file: hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest() for file, text in code.sources.items()}
    found |= {file: hashed(file).sha256 for file in code.data}
    return {Path(os.path.relpath(file, code.file.parent)).as_posix(): digest for file, digest in found.items()}
