"""What each leak would have been worth: the change in XGBoost's cross-validated AUROC and AUPRC when it is let in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.build import build_release
from periop.benchmarks.evaluation.designs import FEWEST_EVENTS
from periop.benchmarks.layout import scores_folder, work_folder
from periop.benchmarks.leak_cost_variants import FOLDS, Tables, Variant, build_tables, variants
from periop.benchmarks.recipe import Profile
from periop.benchmarks.release import Release
from periop.benchmarks.statistics.bootstrap import Draws, Flags, Floats, Integers, Resamples, Statistic, intervals
from periop.benchmarks.statistics.metrics import ranking
from periop.benchmarks.training.examples import Examples, Roles, Target
from periop.benchmarks.training.fit import CannotFit, Method, fit
from periop.benchmarks.zoo import recipe_of
from periop.cohorts.spec import CohortSpec
from periop.errors import PeriopError
from periop.features.inputs import Inputs
from periop.files import code_fingerprint, fingerprint, private_folder, written_aside
from periop.models.interface import Runtime
from periop.sources.staging import Staged
from periop.warehouse import threads

REPEATS: dict[Profile, int] = {"quick": 1, "paper": 10}
METRICS = ("auroc", "auprc")
COLUMNS = dict.fromkeys(("label", "kind", "leak", "metric"), str)
NUMBERS = dict.fromkeys(("without", "with", "value", "low", "high"), float)
SCHEMA = COLUMNS | NUMBERS | {"note": str, "description": str}


@dataclass(frozen=True)
class OutOfFold:
    """The samples whose label is known, and their risks in each repeat."""

    patients: Integers
    outcome: Flags
    risks: list[Floats]

    def statistic(self, first_row: int) -> Statistic:
        """The mean over repeats, where these samples' weights begin at `first_row`."""
        repeats = [ranking(self.outcome, risk) for risk in self.risks]

        def mean(weights: Floats) -> Draws:
            draws = [repeat(weights[first_row : first_row + len(self.outcome)]) for repeat in repeats]
            return {metric: np.mean([draw[metric] for draw in draws], axis=0) for metric in METRICS}

        return mean


def measure_leak_cost(
    spec: CohortSpec, staged: Staged, out: Path, profile: Profile, labels: Sequence[str] | None = None
) -> Path:
    """Write `tables/leak_cost.parquet` among the strict release's scores, unless it is up to date.

    Without `labels`, `paper` measures every binary label and `quick` the first that has enough events.
    """
    if spec.role != "train":
        raise PeriopError(f"{spec.name} is never trained on, so a leak has no cost in it. Name another cohort.")
    release = build_release(spec.under("strict"), staged, out)
    chosen = _labels(release, profile, labels)
    private_folder(out / "scores")
    file = scores_folder(out, release) / "tables" / "leak_cost.parquet"
    code = code_fingerprint("sources", "cohorts", "features", "models", "benchmarks")
    key = fingerprint(staged.fingerprint, profile, chosen, code)
    if file.is_file() and pl.read_parquet_metadata(file).get("fingerprint") == key:
        return file
    table = pl.from_dicts(list(_rows(spec, staged, profile, chosen, work_folder(out))), schema=SCHEMA)
    about = {"title": "Leak cost", "caption": _caption(release, profile), "fingerprint": key}
    with written_aside(file) as draft:
        table.sort(pl.col("label").cast(pl.Enum(chosen)), maintain_order=True).write_parquet(draft, metadata=about)
    return file


def _labels(release: Release, profile: Profile, wanted: Sequence[str] | None) -> list[str]:
    binary = [label for label, kind in release.manifest.labels.items() if kind == "binary"]
    if unknown := [label for label in wanted or () if label not in binary]:
        raise PeriopError(f"{release.cohort} has no binary label {unknown[0]!r}. It has: {', '.join(binary)}.")
    if wanted or profile == "paper":
        return list(dict.fromkeys(wanted or binary))
    return [*(label for label in binary if _has_enough(release.all.samples, label)), *binary][:1]


def _has_enough(samples: pl.DataFrame, label: str) -> bool:
    return all((samples[f"label_{label}"] == value).sum() >= FEWEST_EVENTS for value in (0, 1))


def _rows(
    spec: CohortSpec, staged: Staged, profile: Profile, labels: list[str], scratch: Path
) -> Iterator[dict[str, object]]:
    strict = build_tables(Variant("strict", "strict", "", spec), staged, REPEATS[profile], scratch)
    baselines = cross_validate(strict, labels, profile)
    for variant in variants(spec):
        tables = build_tables(variant, staged, REPEATS[profile], scratch) if baselines else strict
        is_same = tables.equals(strict)
        results = {} if is_same else cross_validate(tables, list(baselines), profile)
        for label in labels:
            row = {"label": label, "kind": variant.kind, "leak": variant.name, "description": variant.description}
            if label in results:
                without, with_leak = baselines[label], results[label]
                pair = (with_leak, without) if variant.kind == "exception" else (without, with_leak)
                yield from (row | change for change in paired_changes(*pair))
            elif is_same and label in baselines:
                yield row | {"note": "changes no sample, label, fold or feature of this data"}
            else:
                yield row | {"note": f"fewer than {FEWEST_EVENTS} events or non-events, or a fold with none"}


def cross_validate(tables: Tables, labels: list[str], profile: Profile) -> dict[str, OutOfFold]:
    """Out-of-fold risks for each label that has enough events, and that every fold could fit."""
    samples = tables.samples
    targets = [Target(label=label) for label in labels if _has_enough(samples, label)]
    inputs = Inputs(samples.select("sample_id", "prediction_time"), tables.features, _NO_EVENTS, pl.DataFrame())
    examples = Examples(inputs, samples)
    risks = {target.label: np.full((tables.folds["repeat"].n_unique(), len(samples)), np.nan) for target in targets}
    for (repeat, _), fold in tables.folds.group_by("repeat", "fold") if targets else ():
        roles = Roles.of(fold["role"])
        method = Method(recipe_of("xgboost"), profile, targets, runtime=Runtime(repeat, "cpu", threads()))
        try:
            predicted = fit(method, examples, roles).predict(inputs.take(roles.test))
        except CannotFit:
            return {}
        # Uncalibrated: a fold's calibration on a handful of events would only add noise between the folds.
        for (label,), rows in predicted.group_by("label"):
            risks[label][repeat, roles.test] = rows["uncalibrated"]
    return {label: _known(samples, label, risk) for label, risk in risks.items() if not np.isnan(risk).any()}


_NO_EVENTS = pl.LazyFrame(schema={"sample_id": pl.Int64})  # the model reads only the feature table


def _known(samples: pl.DataFrame, label: str, risks: Floats) -> OutOfFold:
    values = samples[f"label_{label}"].to_numpy()
    known = ~np.isnan(values)
    return OutOfFold(samples["subject_id"].to_numpy()[known], values[known] == 1, list(risks[:, known]))


def paired_changes(without: OutOfFold, with_leak: OutOfFold) -> Iterator[dict[str, object]]:
    """Both sides draw the same patients, so they are paired even where a leak changes the samples or the labels."""
    resamples = Resamples(np.concatenate([without.patients, with_leak.patients]))
    before, after = resamples.draw([without.statistic(0), with_leak.statistic(len(without.patients))])
    for metric in METRICS:
        figures = [before[metric][0], after[metric][0], *intervals(np.array([after[metric] - before[metric]]))[0]]
        yield {"metric": metric, **dict(zip(NUMBERS, map(float, figures), strict=True))}


def _caption(release: Release, profile: Profile) -> str:
    repeats = f"the mean of {REPEATS[profile]} repeats" if REPEATS[profile] > 1 else "one repeat"
    return (
        f"{'Synthetic data. ' if release.manifest.synthetic else ''}XGBoost ({profile} profile) without and with each "
        f"leak, in {FOLDS}-fold cross-validation, {repeats}. The change has a 95% interval from a paired bootstrap by "
        "patient, which holds the fitted models fixed. Each leak is added to strict; each exception is taken from it."
    )
