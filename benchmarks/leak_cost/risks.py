"""Out-of-fold risks from one variant's tables, and the paired change between two sets of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from periop.benchmarks.evaluation.designs import FEWEST_EVENTS
from periop.benchmarks.leak_cost.variants import Tables
from periop.benchmarks.statistics.bootstrap import Draws, Flags, Floats, Integers, MetricFn, Resamples, intervals
from periop.benchmarks.statistics.metrics import ranking
from periop.benchmarks.training.examples import Examples, Roles, Target
from periop.benchmarks.training.fit import CannotFit, Method, encoded, fit, refit
from periop.benchmarks.training.fitted import Fitted
from periop.benchmarks.training.recipe import Profile
from periop.benchmarks.training.zoo import recipe_of
from periop.features.inputs import Inputs
from periop.models.interface import Runtime
from periop.warehouse import threads

METRICS = ("auroc", "auprc")
FIGURES = ("without", "with", "value", "low", "high")
# Early stopping on a fold's few events is noisier than most leaks, so every xgboost fit has the same number of trees.
ROUNDS: dict[Profile, int] = {"quick": 35, "paper": 150}


@dataclass(frozen=True)
class OutOfFold:
    """The samples whose label is known, and their risks in each repeat."""

    patients: Integers
    outcome: Flags
    risks: list[Floats]

    def statistic(self, first_row: int) -> MetricFn:
        """The mean over repeats, where these samples' weights begin at `first_row`."""
        repeats = [ranking(self.outcome, risk) for risk in self.risks]

        def mean(weights: Floats) -> Draws:
            draws = [repeat(weights[first_row : first_row + len(self.outcome)]) for repeat in repeats]
            return {metric: np.mean([draw[metric] for draw in draws], axis=0) for metric in METRICS}

        return mean


def count_events(samples: pl.DataFrame, label: str) -> int:
    """The size of the smaller class."""
    return min(int((samples[f"label_{label}"] == value).sum()) for value in (0, 1))


def cross_validate(tables: Tables, labels: list[str], model: str, profile: Profile) -> dict[str, OutOfFold]:
    """Out-of-fold risks for each label that has enough events, and that every fold could fit."""
    samples, recipe = tables.samples, recipe_of(model)
    if model == "xgboost":
        recipe = recipe.with_settings(rounds=ROUNDS[profile], patience=None)
    targets = [Target(label=label) for label in labels if count_events(samples, label) >= FEWEST_EVENTS]
    no_events = pl.LazyFrame(schema={"sample_id": pl.Int64})  # the models read only the feature table
    inputs = Inputs(samples.select("sample_id", "prediction_time"), tables.features, no_events, pl.DataFrame())
    risks = {target.label: np.full((tables.folds["repeat"].n_unique(), len(samples)), np.nan) for target in targets}
    for (repeat, _), fold in tables.folds.group_by("repeat", "fold") if targets else ():
        roles = Roles.of(fold["role"].replace("validation", "train"))
        method = Method(recipe, profile, targets, runtime=Runtime(repeat, "cpu", threads()))
        try:
            fitted = (_fit_selecting_on_all if tables.selects_on_all_rows else fit)(
                method, Examples(inputs, samples), roles
            )
        except CannotFit:
            return {}
        for (label,), rows in fitted.predict(inputs.take(roles.test)).group_by("label"):
            risks[label][repeat, roles.test] = rows["uncalibrated"]
    return {label: _known(samples, label, risk) for label, risk in risks.items() if not np.isnan(risk).any()}


def paired_changes(without: OutOfFold, with_leak: OutOfFold) -> Iterator[dict[str, object]]:
    """Both sides draw the same patients, so they are paired even where a leak changes the samples or the labels."""
    resamples = Resamples(np.concatenate([without.patients, with_leak.patients]))
    before, after = resamples.draw([without.statistic(0), with_leak.statistic(len(without.patients))])
    for metric in METRICS:
        figures = [before[metric][0], after[metric][0], *intervals(np.array([after[metric] - before[metric]]))[0]]
        yield {"metric": metric, **dict(zip(FIGURES, map(float, figures), strict=True))}


def _fit_selecting_on_all(method: Method, examples: Examples, roles: Roles) -> Fitted:
    """Choose the features on every row, then fit them to the training rows."""
    chosen = fit(method, examples, replace(roles, train=np.arange(len(examples))))
    train = encoded(chosen.encoder, examples.take(roles.train), chosen.description.targets)
    return replace(chosen, model=refit(chosen, train, method.runtime))


def _known(samples: pl.DataFrame, label: str, risks: Floats) -> OutOfFold:
    values = samples[f"label_{label}"].to_numpy()
    known = ~np.isnan(values)
    return OutOfFold(samples["subject_id"].to_numpy()[known], values[known] == 1, list(risks[:, known]))
