"""Whether the training data can speak to a plan for a patient. Shapes are those of simulation.py, with h for hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from periop.benchmarks.whatif.plans import Plan
from periop.benchmarks.whatif.simulation import Simulation
from periop.errors import PeriopError
from periop.features.inputs import Inputs
from periop.models.dpwm import Dpwm
from periop.models.interface import Arrays, Floats
from periop.models.network import Batch

MAX_REFERENCES = 4000
MIN_REFERENCES = 20
SUPPORT_QUANTILE = 0.99
RIDGE = 0.01  # of the mean variance, so that a direction in which no state varies does not decide
NEIGHBOURS = 100
MIN_TREATED_NEIGHBOURS = 3


class CheckedPlans(NamedTuple):
    outcomes: Floats  # (n, p, r, k)
    reasons: NDArray[np.object_]  # (n, p): why the plan is withheld, or None


@dataclass(frozen=True)
class Support:
    """It is worked out from the training split at each use, so a saved model holds no patient's state."""

    simulation: Simulation
    train: Inputs

    @property
    def network(self) -> Dpwm:
        network = self.simulation.network
        if not isinstance(network, Dpwm) or not network.settings.dynamics:
            raise PeriopError(f"{self.simulation.fitted} has no latent dynamics to judge a plan by. Use dpwm.")
        return network

    @cached_property
    def references(self) -> Arrays:
        if len(self.train) < MIN_REFERENCES:
            raise PeriopError(
                f"{len(self.train)} training samples are too few to tell which plans the data support. "
                f"It takes {MIN_REFERENCES}."
            )
        rows = np.sort(np.random.default_rng(0).permutation(len(self.train))[:MAX_REFERENCES])
        return self.simulation.fitted.encoder.transform(self.train.take(rows))

    @cached_property
    def states(self) -> list[Floats]:
        """The references' deterministic states at the decision time, and at the operation.

        Each is rolled out once under its recorded actions. Posterior states would not be like for like: a fifth of
        ordinary rollouts can fall outside them.
        """
        network, known = self.network, self.simulation.known

        def ends(batch: Batch) -> list[Tensor]:
            steps = network.steps(batch)
            states_btd = network.imagine_recorded(network.observe(steps, known)[0][:, 0], steps, known)
            return [states_btd[:, step, : network.settings.width] for step in (0, -1)]

        return self.simulation.run(self.references, 1, ends)

    @cached_property
    def ellipsoid(self) -> tuple[Floats, Floats]:
        """The centre and whitening of states at the operation, from every other reference."""
        fitting = self.states[1][::2].astype(np.float64)
        variances, axes = np.linalg.eigh(np.cov(fitting.T))
        return fitting.mean(axis=0), axes / np.sqrt(variances + RIDGE * variances.mean())

    @cached_property
    def limit(self) -> float:
        """From the references that did not shape the ellipsoid."""
        return float(np.quantile(self.distances(self.states[1][1::2]), SUPPORT_QUANTILE))

    def distances(self, states_h: Floats) -> Floats:
        centre, whitening = self.ellipsoid
        return np.linalg.norm((states_h - centre) @ whitening, axis=-1)

    def check(self, arrays: Arrays, plans: Sequence[Plan]) -> CheckedPlans:
        simulation, width = self.simulation, self.network.settings.width
        tensors = simulation.tensors(plans)
        centre, whitening = (tensors.hours_p.new_tensor(part) for part in self.ellipsoid)

        def roll_out(batch: Batch) -> list[Tensor]:
            margins, states = self.network.roll_out(batch, simulation.decision_hours, tensors, simulation.rollouts)
            distances_bpr = ((states[..., -1, :width] - centre) @ whitening).norm(dim=-1)
            return [margins, states[:, 0, 0, 0, :width].clone(), distances_bpr.median(dim=-1).values]

        margins, starts_nh, distances_np = simulation.run(arrays, len(plans), roll_out)
        neighbours = self._neighbours(starts_nh)
        reasons = np.full(distances_np.shape, None, object)
        for column, plan in enumerate(plans):
            recipients = self._followed(plan)[neighbours].sum(axis=1)
            for row in np.flatnonzero(distances_np[:, column] > self.limit):
                reasons[row, column] = (
                    f"its state lies outside the training data: Mahalanobis distance "
                    f"{distances_np[row, column]:.1f}, limit {self.limit:.1f}"
                )
            for row in np.flatnonzero(recipients < MIN_TREATED_NEIGHBOURS):
                reasons[row, column] = f"{recipients[row]} of the {neighbours.shape[1]} most similar patients had it"
            if reason := self._untrained_timing(plan):
                reasons[:, column] = reason
            for action in plan.actions:
                reasons[self._nothing_to_stop(arrays, action), column] = f"nothing on record to {action}"
        return CheckedPlans(simulation.calibrated(margins), reasons)

    def _neighbours(self, starts_nh: Floats) -> NDArray[np.integer]:
        references = self.states[0]
        squares = (references**2).sum(axis=1) - 2 * starts_nh @ references.T
        count = min(NEIGHBOURS, len(references))
        return np.argpartition(squares, count - 1, axis=1)[:, :count]

    def _followed(self, plan: Plan) -> NDArray[np.bool_]:
        """The references who had the plan's actions and, for a delay, were under care that long before surgery."""
        simulation = self.simulation
        taken = simulation.taken(self.references)[:, np.isin(simulation.actions, plan.actions)]
        followed = np.asarray(taken.all(axis=1))
        if plan.delay_hours <= 0:
            return followed
        window = sum(end > simulation.decision_hours + plan.delay_hours for end in self.network.window_ends)
        return followed & ~np.isnan(self.references["hours"][:, window])

    def _untrained_timing(self, plan: Plan) -> str | None:
        trained, hours = self.network.settings.decision_hours, self.simulation.decision_hours + plan.delay_hours
        if min(trained) <= hours <= max(trained):
            return None
        return f"the model learnt waits of {min(trained):g} to {max(trained):g} hours, and this is {hours:g}"

    def _nothing_to_stop(self, arrays: Arrays, action: str) -> NDArray[np.bool_]:
        start, actions = action.replace("stop/", "start/"), self.simulation.actions
        if start == action or start not in actions:
            return np.zeros(len(arrays["actions"]), bool)
        return arrays["actions"][:, : self.simulation.known, actions.index(start)].sum(axis=1) == 0
