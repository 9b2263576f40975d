"""Ways to estimate what a treatment does to each patient's risk. Shapes: n samples, p treatments."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.neural_network import MLPRegressor
from xgboost import XGBClassifier

from periop.benchmarks.statistics.bootstrap import Flags, Integers
from periop.benchmarks.statistics.delong import Z_95
from periop.benchmarks.training.examples import Examples, Roles, targets_of
from periop.benchmarks.training.fit import Method, fit
from periop.benchmarks.training.recipe import Recipe
from periop.benchmarks.training.zoo import recipe_of
from periop.benchmarks.whatif.advice import risk_column
from periop.benchmarks.whatif.decision import known_at
from periop.benchmarks.whatif.plans import Plan
from periop.benchmarks.whatif.simulation import Simulation, with_interval
from periop.features.inputs import Inputs
from periop.features.trajectory_encoder import TrajectoryEncoder
from periop.models.interface import Arrays, Floats, Runtime
from periop.releases.release import Release
from periop.warehouse import threads

TREES = {"n_estimators": 200, "max_depth": 3, "learning_rate": 0.05, "min_child_weight": 5, "max_bin": 32}
BOOTSTRAPS = 8
ORACLE = {"hidden_layer_sizes": (64, 64), "alpha": 0.1, "learning_rate_init": 0.003}
ORACLE |= {"early_stopping": True, "random_state": 0}
ORACLE_UNIT = 0.1  # of risk: about the spread of the effects


@dataclass(frozen=True)
class EffectStudy:
    """Each estimate is (3, n, p) for the tested samples: the change in risk, and its 95% interval."""

    release: Release
    actions: list[str]
    outcome: str
    decision_hours: float
    candidates: Integers  # positions of the samples who were in hospital at the decision time
    tested: Integers

    @cached_property
    def examples(self) -> Examples:
        return Examples.of(self.release.all)

    @cached_property
    def roles(self) -> Roles:
        return Roles.of(self.release.all.samples["split"])

    @cached_property
    def known(self) -> Inputs:
        return known_at(self.examples.inputs.take(self.tested), self.decision_hours, self.release.manifest.spec.source)

    def naive(self) -> Floats:
        """The risk of those who had a treatment, less that of those who did not. It is the same for everyone."""
        _, given, happened = self._history
        estimates = []
        for had in given.T:
            groups = happened[had], happened[~had]
            change = groups[0].mean() - groups[1].mean()
            half_width = Z_95 * np.sqrt(sum(group.var() / len(group) for group in groups))
            estimates.append([change, change - half_width, change + half_width])
        return np.repeat(np.transpose(estimates)[:, None], len(self.tested), axis=1)

    def s_learner(self) -> Floats:
        """One XGBoost over the history and the treatments, bagged. The interval is from the spread between bags."""
        history, given, happened = self._history
        table, tested = np.hstack([history, given]), self._flattened(self._encoder.transform(self.known))
        plans = np.vstack([np.zeros(len(self.actions)), np.eye(len(self.actions))])
        planned = np.hstack([np.repeat(tested, len(plans), axis=0), np.tile(plans, (len(tested), 1))])
        risks = []
        for bag in np.random.default_rng(0).integers(len(table), size=(BOOTSTRAPS, len(table))):
            trees = XGBClassifier(**TREES, n_jobs=threads()).fit(table[bag], happened[bag])
            risks.append(trees.predict_proba(planned)[:, 1].reshape(len(tested), -1))
        changes = np.array([each[:, 1:] - each[:, :1] for each in risks])
        return changes.mean(axis=0) + np.array([0, -Z_95, Z_95])[:, None, None] * changes.std(axis=0, ddof=1)

    def oracle(self, true: Floats) -> Floats:
        """No real method: a network fitted to the candidates' true effects, (candidates, p). It has no interval.

        What it gets wrong is roughly what the record at the decision time cannot reveal.
        """
        fitting = ~np.isin(self.candidates, self.roles.test) & ~np.isnan(true).any(axis=1)
        arrays = (self._encoder.transform(each) for each in (self.examples.inputs.take(self.candidates), self.known))
        history, tested = (np.nan_to_num(self._flattened(each)) for each in arrays)
        network = MLPRegressor(**ORACLE).fit(history[fitting], true[fitting] / ORACLE_UNIT)
        return network.predict(tested) * ORACLE_UNIT + np.array([0, np.nan, np.nan])[:, None, None]

    def simulated(self, recipe: Recipe, device: str) -> Floats:
        """The model is trained as the benchmark trains it, on every label, and never sees the truth."""
        method = Method(recipe, "quick", targets_of(self.release), runtime=Runtime(0, device, threads()))
        simulation = Simulation(fit(method, self.examples, self.roles), self.decision_hours)
        plans = [Plan(), *(Plan.parse(action, simulation.actions) for action in self.actions)]
        outcomes = simulation.outcomes(simulation.fitted.encoder.transform(self.known), plans)
        risks = outcomes[..., risk_column(simulation, self.outcome)]
        return with_interval(risks[:, 1:] - risks[:, :1])

    @cached_property
    def _encoder(self) -> TrajectoryEncoder:
        encoder = TrajectoryEncoder(**recipe_of("dpwm").encoder.under("quick"))
        return encoder.fit(self.examples.inputs.take(self.roles.train))

    @cached_property
    def _history(self) -> tuple[Floats, Flags, Floats]:
        """Of the candidates outside the test split: what was known, what they were given, and what happened."""
        labels = self.examples.labels[f"label_{self.outcome}"].to_numpy().astype(float)
        rows = np.setdiff1d(self.candidates[~np.isnan(labels[self.candidates])], self.roles.test)
        arrays = self._encoder.transform(self.examples.inputs.take(rows))
        columns = [self._encoder.codes["action"].index(f"action/{action}") for action in self.actions]
        given = np.asarray(arrays["actions"][:, self._windows_known :, columns].any(axis=1))
        return self._flattened(arrays), given, labels[rows]

    @property
    def _windows_known(self) -> int:
        return self._encoder.window_ends.index(self.decision_hours) + 1

    def _flattened(self, arrays: Arrays) -> Floats:
        """The simulators' inputs up to the decision time: the static columns, and each measure's latest value."""
        measures_ntf = np.concatenate([arrays["labs"], arrays["vitals"]], axis=-1)[:, : self._windows_known][:, ::-1]
        latest_nf = np.take_along_axis(measures_ntf, (~np.isnan(measures_ntf)).argmax(axis=1, keepdims=True), axis=1)
        return np.hstack([arrays["static"], latest_nf[:, 0]])
