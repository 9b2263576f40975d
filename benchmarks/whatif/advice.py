"""One patient's risks under each of some plans."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.training.job import Job, Task
from periop.benchmarks.training.saved import load_model
from periop.benchmarks.whatif.decision import known_at
from periop.benchmarks.whatif.plans import NOTHING, Plan, single_actions
from periop.benchmarks.whatif.plot import write_plot
from periop.benchmarks.whatif.simulation import BURDEN, ROLLOUTS, Simulation, with_interval
from periop.benchmarks.whatif.support import Support
from periop.benchmarks.whatif.trajectories import trajectories
from periop.errors import PeriopError
from periop.nearest import did_you_mean
from periop.releases.layout import output_folder
from periop.releases.release import Release, as_release

DISCLAIMER = (
    "This is a research simulation from observational data, not clinical advice. "
    "It assumes that nothing unrecorded decided both treatment and outcome."
)
TIMING_NOTE = "Timing plans assume that the patient survives to surgery: the data hold nobody who did not."
INTERVAL_NOTE = "Intervals are the central 95% of the rollouts. Against known truth they are far too narrow."
SMALL_TRAINING = 10_000  # about the size at which the counterfactual benchmark recovers the effects
PLOTTED_PLANS = 5  # beside `none`
ESTIMATES = ["value", "low", "high", "change", "change_low", "change_high"]


@dataclass(frozen=True)
class WhatIf:
    """A withheld plan has its reason in `ranking`, and no number anywhere."""

    sample_id: int
    decision_time: datetime
    outcome: str  # that the plans are ranked by
    ranking: pl.DataFrame  # rank, plan, benefit, burden, utility, withheld
    risks: pl.DataFrame  # plan, label, and ESTIMATES: a risk or days, and its change from the plan `none`
    trajectories: pl.DataFrame = field(repr=False)  # plan, code, hours from the decision, value, low, high, unit
    notes: list[str]

    def plot(self, file: str | Path) -> None:
        """Write the trajectories and risks, as PNG, SVG or PDF by the file's ending."""
        if self.risks.is_empty():
            raise PeriopError("Every plan is withheld for this sample, so there is nothing to plot.")
        best = self.ranking.filter(pl.col("withheld").is_null(), pl.col("plan") != NOTHING)["plan"][:PLOTTED_PLANS]
        risks = pl.concat(self.risks.filter(plan=plan, label=self.outcome) for plan in [NOTHING, *best])
        title = f"Sample {self.sample_id}, simulated from {self.decision_time:%Y-%m-%d %H:%M}"
        write_plot(Path(file), title, self.trajectories, risks, " ".join(self.notes))


def whatif(
    release: Release | str | Path,
    sample_id: int,
    plans: Sequence[str] | None = None,
    out: str | Path | None = None,
    *,
    model: str = "dpwm",
    outcome: str = "any_complication",
    decision_hours: float = 48,
    rollouts: int = ROLLOUTS,
    burden: float = BURDEN,
    seed: int = 0,
) -> WhatIf:
    """Encode what was known `decision_hours` before the prediction time, and roll forward under each plan.

    By default the plans are each common action alone, and the operation a day earlier or later. They are ranked by
    the fall in the risk of `outcome`, less `burden` for each action and each day that the operation moves.
    """
    release = as_release(release, out)
    require_actions(release)
    row = _row_of(release, sample_id)
    if not 0 <= burden <= 1:
        raise PeriopError(f"The burden is {burden}. Give a risk between 0 and 1, such as {BURDEN} for one point.")
    in_full = Job(release, model, "paper", "cpu", output_folder(release, out)).folder(Task("holdout")) / "model.json"
    profile = "paper" if in_full.is_file() else "quick"
    fitted = load_model(release, model, out, profile=profile)
    simulation = Simulation(fitted, decision_hours, rollouts, seed)
    ranked_by = risk_column(simulation, outcome)
    chosen = _plans(simulation, plans)
    known = known_at(release.all.inputs().take(np.array([row])), decision_hours, release.manifest.spec.source)
    arrays = fitted.encoder.transform(known)
    support = Support(simulation, release.train.inputs())
    (outcomes,), (reasons,) = support.check(arrays, chosen)
    if reasons[0]:
        reasons = np.array([reasons[0], *(r or "there is no supported `none` to compare it with" for r in reasons[1:])])
    shown = [index for index, reason in enumerate(reasons) if not reason]
    benefits = (outcomes[0] - outcomes)[..., ranked_by].mean(axis=1)
    simulated = trajectories(support, arrays, [chosen[index] for index in shown])
    return WhatIf(
        sample_id=sample_id,
        decision_time=known.samples["prediction_time"][0] - timedelta(hours=decision_hours),
        outcome=outcome,
        ranking=_ranking(chosen, benefits, reasons.tolist(), burden),
        risks=_risks(simulation, chosen, outcomes).filter(pl.col("plan").is_in([chosen[i].name for i in shown])),
        trajectories=simulated.join(release.codes["code", "unit"], "code", "left", maintain_order="left"),
        notes=_notes(release, profile, row, chosen),
    )


def example_sample(release: Release, decision_hours: float) -> int:
    """The first test sample with a record on the day before the decision time, as one still at home has no plans."""
    require_actions(release)
    inputs = release.test.inputs()
    hours = (pl.col("prediction_time") - pl.col("available_at")).dt.total_minutes() / 60
    events = inputs.events.join(inputs.samples.lazy(), on="sample_id")
    recent = events.filter(hours.is_between(decision_hours, decision_hours + 24, closed="right"))
    if (first := recent.select(pl.col("sample_id").min()).collect().item()) is None:
        raise PeriopError(f"No test sample of {release.cohort} has a record near the decision time. Name a sample.")
    return first


def has_actions(release: Release) -> bool:
    return release.codes["code"].str.starts_with("action/").any()


def require_actions(release: Release) -> None:
    if not has_actions(release):
        raise PeriopError(
            f"{release.cohort} records no actions (medication starts and stops, physiotherapy, nutrition), "
            "so there is no plan to simulate. Use a cohort whose source records medications."
        )


def risk_column(simulation: Simulation, outcome: str) -> int:
    targets = simulation.fitted.description.targets
    risks = {target.name: column for column, target in enumerate(targets) if not target.is_days}
    if outcome not in risks:
        hint = did_you_mean(outcome, risks)
        raise PeriopError(f"The model gives no risk of {outcome!r}. {hint}Rank plans by one of: {', '.join(risks)}.")
    return risks[outcome]


def _row_of(release: Release, sample_id: int) -> int:
    ids = release.all.samples["sample_id"].to_list()
    if sample_id not in ids:
        raise PeriopError(f"{release.cohort} has no sample {sample_id}. Take a sample_id from its samples.parquet.")
    return ids.index(sample_id)


def _plans(simulation: Simulation, texts: Sequence[str] | None) -> list[Plan]:
    """`none` comes first."""
    if simulation.actions == ["none"]:
        raise PeriopError("Too few training samples have any one action to simulate it. Train on a larger release.")
    named = [Plan.parse(text, simulation.actions) for text in ([texts] if isinstance(texts, str) else texts or [])]
    usual = [*single_actions(simulation.actions), Plan(delay_hours=-24), Plan(delay_hours=24)]
    return list(dict.fromkeys([Plan(), *(named or usual)]))


def _ranking(plans: list[Plan], benefits: np.ndarray, reasons: list[str | None], burden: float) -> pl.DataFrame:
    rows = pl.DataFrame(
        {
            "plan": [plan.name for plan in plans],
            "benefit": benefits.astype(float),
            "burden": [burden * plan.effort for plan in plans],
            "withheld": pl.Series(reasons, dtype=pl.String),
        }
    )
    rows = rows.with_columns(pl.when(pl.col("withheld").is_null()).then(pl.col("benefit", "burden")))
    rows = rows.with_columns(utility=pl.col("benefit") - pl.col("burden"))
    rows = rows.with_columns(rank=pl.col("utility").rank("ordinal", descending=True))
    return rows.select("rank", "plan", "benefit", "burden", "utility", "withheld").sort("rank", "plan", nulls_last=True)


def _risks(simulation: Simulation, plans: list[Plan], outcomes_prk: np.ndarray) -> pl.DataFrame:
    draws_pkr = outcomes_prk.swapaxes(1, 2).astype(float)
    estimates = np.concatenate([with_interval(draws_pkr), with_interval(draws_pkr - draws_pkr[0])])
    names = [(plan.name, target.name) for plan in plans for target in simulation.fitted.description.targets]
    columns = dict(zip(ESTIMATES, estimates.reshape(len(ESTIMATES), -1), strict=True))
    return pl.DataFrame(names, ["plan", "label"], orient="row").with_columns(**columns)


def _notes(release: Release, profile: str, row: int, plans: list[Plan]) -> list[str]:
    notes = {
        DISCLAIMER: True,
        "The data are synthetic.": release.manifest.synthetic,
        "The release follows the paper protocol, leaks included.": release.manifest.protocol == "paper",
        "The model is of the quick profile: small, and briefly trained.": profile == "quick",
        "This sample is in the training split, so the model has seen its outcome.": (
            release.all.samples["split"][row] == "train"
        ),
        f"The model learnt from only {len(release.train):,} samples, so expect its effects to be too small.": (
            len(release.train) < SMALL_TRAINING
        ),
        TIMING_NOTE: any(plan.delay_hours for plan in plans),
        INTERVAL_NOTE: True,
    }
    return [note for note, applies in notes.items() if applies]
