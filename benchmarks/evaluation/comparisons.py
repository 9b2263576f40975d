"""Paired comparisons of each model with every other, on the same samples in the same design."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from scipy.special import ndtr

from periop.benchmarks.evaluation.measure import Measured
from periop.benchmarks.evaluation.scored_set import Forecast, ScoredSet
from periop.benchmarks.evaluation.tables import ScoreRow
from periop.benchmarks.statistics.bootstrap import Draws, Floats, intervals, ratio, spread
from periop.benchmarks.statistics.delong import delong
from periop.benchmarks.statistics.metrics import ranking
from periop.benchmarks.statistics.significance import holm, nadeau_bengio

ModelPair = tuple[str, str]  # model, baseline

COMPARED = {"binary": ["auroc", "auprc", "brier"], "class": ["auroc", "auprc", "brier"], "days": ["mae", "rmse"]}


def comparison_rows(scored: ScoredSet, measured: dict[str, Measured], test_to_train: float) -> Iterator[ScoreRow]:
    forecasts = scored.forecasts
    pairs = list(permutations(forecasts, 2))
    if scored.design == "out_of_bag":
        pairs = [(model, other) for model, other in pairs if have_same_draws(forecasts[model], forecasts[other])]
    if not pairs:
        return
    draws = {model: compared_draws(scored.kind, measured[model].draws) for model in forecasts}
    for metric in draws[pairs[0][0]]:
        differences = np.array([draws[model][metric] - draws[baseline][metric] for model, baseline in pairs])
        test, p_values = paired_test(scored, metric, pairs, differences)
        yield from family_rows(scored, pairs, metric, test, np.column_stack([intervals(differences), p_values]))
    if scored.design == "cross_validation" and scored.kind != "days":
        yield from corrected_t_tests(scored, pairs, test_to_train)


def have_same_draws(one: Forecast, other: Forecast) -> bool:
    return len(one.runs) == len(other.runs) and all(
        np.array_equal(a.rows, b.rows) for a, b in zip(one.runs, other.runs, strict=True)
    )


def compared_draws(kind: str, draws: Draws) -> Draws:
    """With two risk categories, the parts of the NRI are the gains in sensitivity and in specificity."""
    compared = {metric: draws[metric] for metric in COMPARED[kind]}
    if kind == "binary":
        events, non_events = draws["sensitivity_at_high_risk"], draws["specificity_at_high_risk"]
        compared |= {"nri": events + non_events, "nri_events": events, "nri_non_events": non_events}
    return compared


def paired_test(scored: ScoredSet, metric: str, pairs: list[ModelPair], differences: Floats) -> tuple[str, Floats]:
    if scored.design == "out_of_bag":  # its draws overlap, so they give an interval and no test
        return "out_of_bag", np.full(len(pairs), np.nan)
    if metric == "auroc":
        models = list(scored.forecasts)
        p_values = delong(
            scored.outcome, scored.patients, [f.predictions for f in scored.forecasts.values()]
        ).p_values()
        return "delong", np.array([p_values[models.index(model), models.index(baseline)] for model, baseline in pairs])
    z = np.where(differences[:, 0] == 0, 0, ratio(differences[:, 0], spread(differences[:, 1:])))
    return "bootstrap", 2 * ndtr(-np.abs(z))


def family_rows(
    scored: ScoredSet, pairs: list[ModelPair], metric: str, test: str, results: Floats
) -> Iterator[ScoreRow]:
    """`results` has each pair's value, low, high and p. Holm's family is one model against all its baselines."""
    models, adjusted = np.array(pairs)[:, 0], np.empty(len(pairs))
    for name in set(models):
        adjusted[models == name] = holm(results[models == name, 3])
    common = {**scored.key, "metric": metric, "test": test}
    for pair, numbers in zip(pairs, np.column_stack([results, adjusted]).tolist(), strict=True):
        names = ("model", "baseline", "value", "low", "high", "p", "p_holm")
        yield common | dict(zip(names, (*pair, *numbers), strict=True))


def corrected_t_tests(scored: ScoredSet, pairs: list[ModelPair], test_to_train: float) -> Iterator[ScoreRow]:
    by_fold = {model: fold_scores(scored, forecast) for model, forecast in scored.forecasts.items()}
    for metric in ("auroc", "auprc"):
        results = np.full((len(pairs), 4), np.nan)
        for result, (model, baseline) in zip(results, pairs, strict=True):
            ours, theirs = by_fold[model][metric], by_fold[baseline][metric]
            differences = np.array([ours[fold] - theirs[fold] for fold in ours if fold in theirs])
            if len(differences) > 1:
                test = nadeau_bengio(differences, test_to_train)
                result[:] = test.mean, test.low, test.high, test.p
        yield from family_rows(scored, pairs, metric, "nadeau_bengio", results)


def fold_scores(scored: ScoredSet, forecast: Forecast) -> dict[str, dict[tuple[int, int], float]]:
    """Each metric by repeat and fold, as the mean over seeds. A fold that lacks one of the outcomes has none."""
    by_seed: dict[str, dict[tuple[int, int], list[float]]] = {"auroc": {}, "auprc": {}}
    for run in forecast.runs:
        folds = np.unique(run.fold)
        scores = ranking(scored.outcome, run.prediction)((run.fold[:, None] == folds).astype(float))
        for column in np.flatnonzero(np.isfinite(scores["auroc"])):
            for metric, values in by_seed.items():
                values.setdefault((run.repeat, int(folds[column])), []).append(scores[metric][column])
    return {
        metric: {fold: sum(seeds) / len(seeds) for fold, seeds in values.items()} for metric, values in by_seed.items()
    }
