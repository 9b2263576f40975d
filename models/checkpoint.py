"""Where training stands after an epoch, kept as plain arrays so that an interrupted run resumes exactly."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn


def weights_of(network: nn.Module) -> dict[str, Tensor]:
    return {name: tensor.detach().clone() for name, tensor in network.state_dict().items()}


@dataclass
class TrainingState:
    best_weights: dict[str, Tensor]
    epochs_done: int = 0  # pretraining included
    best_epoch: int = 0
    best_score: float = -np.inf

    def save(self, file: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        tensors = {f"now/{name}": tensor for name, tensor in network.state_dict().items()}
        tensors |= {f"best/{name}": tensor for name, tensor in self.best_weights.items()}
        for parameter, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{parameter}/{name}": tensor for name, tensor in moments.items()}
        arrays: dict[str, Any] = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        draft = file.with_suffix(".draft.npz")
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(draft, progress=[self.epochs_done, self.best_epoch, self.best_score], **arrays)
        draft.replace(file)

    @classmethod
    def resume(cls, file: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> Self:
        groups: dict[str, dict[str, Tensor]] = {}
        with np.load(file, allow_pickle=False) as saved:
            epochs_done, best_epoch, best_score = saved["progress"]
            for key in saved.files:
                group, _, name = key.rpartition("/")
                groups.setdefault(group, {})[name] = torch.from_numpy(saved[key])
        network.load_state_dict(groups["now"])
        moments = {int(group.split("/")[1]): groups[group] for group in groups if group.startswith("optimiser/")}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        return cls(groups["best"], int(epochs_done), int(best_epoch), float(best_score))
