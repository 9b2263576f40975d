"""A user's PyTorch module, put through the one training loop."""

from copy import deepcopy
from dataclasses import fields
from typing import Any

import torch
from torch import Tensor, nn

from periop.models.interface import Arrays, Dataset, Floats, Layout, Runtime, State
from periop.models.network import Batch, Network, TrainingSettings
from periop.models.own_code import OwnCode, OwnModelFailed, OwnRun
from periop.models.training import NeuralModel
from periop.models.trajectory import TrajectoryNetwork


class OwnNetwork(Network):
    """One module for all targets if the function takes `n_outputs`, and otherwise one for each."""

    priors_k: Tensor

    def __init__(self, settings: TrainingSettings, layout: Layout, run: OwnRun, chosen: dict[str, Any]) -> None:
        super().__init__(settings, layout)
        self.title = str(run.code)
        self.register_buffer("priors_k", torch.tensor(layout.priors), persistent=False)
        self.windows = TrajectoryNetwork(settings, layout) if "static" in layout.shapes else None
        example = self.inputs(_example(layout))
        width = len(layout.encoding["columns"]) if "offsets" in layout.shapes else example[0].shape[-1]
        self.outputs = len(layout.targets) if "n_outputs" in run.parameters else 1
        offered = chosen | {"n_inputs": width, "n_outputs": self.outputs}
        self.parts = nn.ModuleList(deepcopy(run.made(offered)) for _ in range(len(layout.targets) // self.outputs))
        if isinstance(part := self.parts[0], nn.Sequential) and isinstance(part[-1], nn.Sigmoid | nn.Softmax):
            raise OwnModelFailed(f"{self.title} must give logits. Remove its last layer, {part[-1]}.")
        with torch.no_grad():
            self.eval()(_example(layout))  # gives lazy layers their sizes

    def inputs(self, batch: Batch) -> tuple[Tensor, ...]:
        if self.windows is None:
            return (
                (batch["table"],) if "table" in batch else (batch["tokens"].long(), batch["positions"], batch["mask"])
            )
        steps = self.windows.steps(batch)
        return (torch.cat([steps.flat(), steps.static_bs[:, None].expand(-1, self.windows.windows, -1)], dim=-1),)

    def forward(self, batch: Batch) -> Tensor:
        inputs = self.inputs(batch)
        margins, wanted = [part(*inputs) for part in self.parts], (len(inputs[0]), self.outputs)
        shape = tuple(margins[0].shape) if isinstance(margins[0], Tensor) else None
        if shape != wanted and (self.outputs > 1 or shape != wanted[:1]):
            given = f"a {type(margins[0]).__name__}" if shape is None else f"the shape {shape}"
            raise OwnModelFailed(
                f"{self.title} gave {given} for {wanted[0]} samples, and must give a tensor of the shape {wanted}. "
                "End it with `n_outputs` outputs if its function takes that argument, and otherwise with one."
            )
        return torch.column_stack(margins) + self.priors_k  # so that it starts near the training average


class OwnModule(NeuralModel):
    def __init__(self, chosen: dict[str, Any], layout: Layout, runtime: Runtime, code: OwnCode) -> None:
        run = self.run = OwnRun(code)

        class Bound(OwnNetwork):
            def __init__(self, settings: TrainingSettings, layout: Layout) -> None:
                super().__init__(settings, layout, run, chosen)

        of_the_loop = {each.name: chosen[each.name] for each in fields(TrainingSettings) if each.name in chosen}
        with run.active():
            super().__init__(Bound, of_the_loop, layout, runtime)

    def fit(self, train: Dataset, validation: Dataset) -> None:
        with self.run.active():
            super().fit(train, validation)

    def predict(self, arrays: Arrays) -> Floats:
        with self.run.active():
            return super().predict(arrays)

    def restore(self, state: State) -> None:
        with self.run.active():
            super().restore(state)


def _example(layout: Layout) -> Batch:
    """Two samples that hold nothing."""
    if "offsets" in layout.shapes:
        return {"tokens": torch.ones(2, 8), "positions": torch.zeros(2, 8), "mask": torch.ones(2, 8, dtype=torch.bool)}
    return {name: torch.zeros(2, *shape) for name, shape in layout.shapes.items()}
