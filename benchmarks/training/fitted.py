"""A fitted model with its preprocessing and calibration, and its two files: model.json and weights.safetensors."""

import json
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from periop.benchmarks.training.calibration import Calibration
from periop.benchmarks.training.examples import Target
from periop.benchmarks.training.recipe import Hyperparameters
from periop.errors import PeriopError
from periop.features.encoder import Encoder
from periop.features.inputs import Inputs
from periop.models.interface import Floats, Layout, Model, Runtime
from periop.models.scoring import sigmoid
from periop.steps.watch import resolve
from periop.warehouse import threads

FORMAT_VERSION = 1
PREDICTED = {
    "sample_id": pl.Int64,
    "label": pl.String,
    "class": pl.Int64,
    "prediction": pl.Float64,
    "uncalibrated": pl.Float64,
    "threshold": pl.Float64,
}


class Trial(BaseModel):
    settings: Hyperparameters
    merit: float | None  # on validation


class Description(BaseModel):
    """Everything about a fitted model but its encoder and weights."""

    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = 1
    encoder_class: str
    model_class: str
    settings: Hyperparameters
    seed: int
    layout: Layout
    targets: list[Target]
    calibrations: list[Calibration]
    trials: list[Trial]


@dataclass(frozen=True, repr=False)
class Fitted:
    description: Description
    encoder: Encoder
    model: Model

    def predict(self, inputs: Inputs) -> pl.DataFrame:
        """One row per sample and target: `sample_id, label, class, prediction, uncalibrated, threshold`."""
        if not len(inputs):
            return pl.DataFrame(schema=PREDICTED)
        return self.predictions(inputs.samples["sample_id"], self.model.predict(self.encoder.transform(inputs)))

    def predictions(self, sample_ids: pl.Series, margins: Floats) -> pl.DataFrame:
        frames = []
        fitted = self.description
        for target, calibration, margin in zip(fitted.targets, fitted.calibrations, margins.T, strict=True):
            columns = {
                "sample_id": sample_ids,
                "label": target.label,
                "class": target.of_class,
                "prediction": np.expm1(margin).clip(0) if target.is_days else calibration.risks(margin),
                "uncalibrated": None if target.is_days else sigmoid(margin.astype(np.float64)),
                "threshold": calibration.threshold,
            }
            frames.append(pl.DataFrame(columns, schema=PREDICTED))
        return pl.concat(frames)

    def save(self, folder: Path) -> None:
        state = self.model.state()
        arrays = {name: np.array(value, order="C") for name, value in state.items() if isinstance(value, np.ndarray)}
        rest = {name: value for name, value in state.items() if name not in arrays}
        content = self.description.model_dump() | {"encoder": self.encoder.model_dump(), "state": rest}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.json").write_text(json.dumps(content), encoding="utf-8")
        (folder / "weights.safetensors").write_bytes(save(arrays))  # save_file would shut out the owner's team

    def __repr__(self) -> str:
        return f"<Fitted {self.description.model_class.split(':')[1]} of {', '.join(self.description.layout.targets)}>"


def is_network(path: str) -> bool:
    return hasattr(pkgutil.resolve_name(path), "outcome_loss")  # issubclass would import torch


def new_model(path: str, settings: Hyperparameters, layout: Layout, runtime: Runtime) -> Model:
    kind = resolve(path)
    if not is_network(path):
        return kind(settings, layout, runtime)
    from periop.models.training import NeuralModel

    return NeuralModel(kind, settings, layout, runtime)


def read_model(folder: Path, device: str = "cpu") -> Fitted:
    """Load a saved model's folder. It can name only periop's own encoders and models."""
    file = folder / "model.json"
    if not file.is_file():
        raise PeriopError(f"There is no {file}. Name a folder under OUT/scores/COHORT/VERSION/models/.")
    try:
        return _restored(json.loads(file.read_bytes()), load_file(folder / "weights.safetensors"), device)
    except (ValueError, LookupError, TypeError, AttributeError, ImportError, OSError, SafetensorError) as error:
        cause = str(error).splitlines()[0]
        raise PeriopError(f"{folder} is not a model that this periop can read ({cause}). Train it again.") from error


def _restored(content: dict[str, Any], arrays: dict[str, Any], device: str) -> Fitted:
    if content["format_version"] != FORMAT_VERSION:
        raise ValueError(f"it has format {content['format_version']}, not {FORMAT_VERSION}")
    encoder, state = content.pop("encoder"), content.pop("state")
    description = Description.model_validate(content)
    encoder_class = _own_class(description.encoder_class, "periop.features.")
    _own_class(description.model_class, "periop.models.")
    runtime = Runtime(description.seed, device, threads())
    model = new_model(description.model_class, description.settings, description.layout, runtime)
    model.restore(state | arrays)
    return Fitted(description, encoder_class.model_validate(encoder), model)


def _own_class(path: str, package: str) -> Any:
    module, _, name = path.partition(":")
    if module.startswith(package) and name.isidentifier():
        kind = resolve(path)
        if isinstance(kind, type) and kind.__module__ == module:
            return kind
    raise ValueError(f"{path} is not a class of {package.rstrip('.')}")
