"""A stack of an additive model, a small network and trees. It is periop's own, not a paper's.

The first two are cross-fitted. Their out-of-fold margins for every target feed a ridge regression for each target, so
a rare outcome borrows from the common ones, and feed the trees, which then need not learn each operation afresh.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from periop.models.dnn import Dnn
from periop.models.interface import Arrays, Dataset, Floats, Layout, Model, Runtime, State
from periop.models.linear import Linear
from periop.models.selection import patient_folds
from periop.models.training import NeuralModel
from periop.models.trees import Trees

TREE_SHARE = 0.4  # of the margin, given many events
EVENTS_FOR_HALF_SHARE = 200


@dataclass(frozen=True)
class EnsembleSettings:
    inner_folds: int = 5
    penalty: float = 2.0  # of the additive model
    stack_penalty: float = 10.0
    epochs: int = 14
    hidden: int = 128
    rounds: int = 150


class Ensemble:
    def __init__(self, settings: dict[str, Any], layout: Layout, runtime: Runtime) -> None:
        self.settings = own = EnsembleSettings(**settings)
        self.layout = layout
        runtime = replace(runtime, checkpoint=None)

        def reading(width: int) -> Layout:
            return replace(layout, shapes={"table": [width]})

        basis = reading(layout.shapes["basis"][0])
        network = {"hidden": own.hidden, "epochs": own.epochs, "layers": 1, "dropout": 0.4}
        network |= {"learning_rate": 0.004, "weight_decay": 0.3}
        self.members: list[tuple[Model, Model]] = [
            (
                Linear({"penalty": own.penalty}, basis, runtime),
                NeuralModel(Dnn, network, basis, replace(runtime, seed=runtime.seed * own.inner_folds + fold)),
            )
            for fold in range(own.inner_folds)
        ]
        self.stack = Linear({"penalty": own.stack_penalty}, reading(len(layout.targets)), runtime)
        trees = {"rounds": own.rounds, "learning_rate": 6 / max(own.rounds, 20), "depth": 4, "l2": 10, "bins": 32}
        self.trees = Trees(trees | {"subsample": 0.7, "column_sample": 0.25}, layout, runtime)
        self.tree_shares = np.zeros(len(layout.targets))

    def fit(self, train: Dataset, validation: Dataset) -> None:
        nothing = train.take(np.arange(0))
        basis = replace(train, arrays={"table": train.arrays["basis"]})
        events = np.where(self.layout.is_days, len(train), np.nansum(train.targets, axis=0))
        folds = patient_folds(train.targets[:, events.argmin()] == 1, train.patients, len(self.members))
        margins = np.zeros((2, *train.targets.shape))
        for pair, (fitting, held_out) in zip(self.members, folds, strict=True):
            for member, found in zip(pair, margins, strict=True):
                member.fit(basis.take(fitting), basis.take(np.arange(0)))
                found[held_out] = member.predict(basis.take(held_out).arrays)
        self.stack.fit(replace(train, arrays=self._for_stack(margins)), nothing)
        self.trees.fit(replace(train, arrays=self._for_trees(train.arrays, margins)), nothing)
        self.tree_shares = TREE_SHARE * events / (events + EVENTS_FOR_HALF_SHARE)

    def predict(self, arrays: Arrays) -> Floats:
        basis = {"table": arrays["basis"]}
        margins = np.mean([[member.predict(basis) for member in pair] for pair in self.members], axis=0)
        stacked = self.stack.predict(self._for_stack(margins))
        return stacked + self.tree_shares * (self.trees.predict(self._for_trees(arrays, margins)) - stacked)

    def state(self) -> State:
        parts = enumerate(self._parts())
        named = {f"{number}/{name}": value for number, part in parts for name, value in part.state().items()}
        return named | {"tree_shares": self.tree_shares}

    def restore(self, state: State) -> None:
        self.tree_shares = state["tree_shares"]
        for number, part in enumerate(self._parts()):
            prefix = f"{number}/"
            part.restore({name.removeprefix(prefix): value for name, value in state.items() if name.startswith(prefix)})

    def _parts(self) -> list[Model]:
        return [self.stack, self.trees, *(member for pair in self.members for member in pair)]

    def _for_stack(self, margins: Floats) -> Arrays:
        return {"table": margins.mean(axis=0)}

    def _for_trees(self, arrays: Arrays, margins: Floats) -> Arrays:
        return {"table": np.hstack([arrays["table"], *margins], dtype=np.float32)}
