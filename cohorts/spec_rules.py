"""What each source can support, and the rules that tie a spec's parts together."""

from typing import TYPE_CHECKING, NamedTuple

from pydantic import ValidationError

from periop.cohorts.spec_file import Mistake, Place

if TYPE_CHECKING:
    from periop.cohorts.spec import CohortSpec, Label, Settings


class Outcome(NamedTuple):
    kind: str = "binary"
    windowed: bool = True
    """Whether it takes `days`."""
    needs: tuple[str, ...] = ()
    """Optional tables without which it cannot be told."""
    reads: tuple[str, ...] = ()
    """Optional tables that add evidence."""


_STAY = Outcome("days", windowed=False)
_CODED = ("sepsis", "cardiac", "respiratory_failure", "vte", "arrhythmia", "delirium", "heart_failure")
_VALVE = ("stroke", "thromboembolism", "prosthesis_infection", "endocarditis", "prosthesis_failure", "other_prosthetic")

OUTCOMES: dict[str, dict[str, Outcome]] = {
    "mimic": {
        **dict.fromkeys(("mortality", "readmission", *_CODED, *_VALVE), Outcome()),
        "aki": Outcome(reads=("chartevents", "outputevents", "procedureevents")),
        "sepsis": Outcome(reads=("inputevents", "microbiologyevents", "prescriptions", "procedureevents")),
        **dict.fromkeys(("cardiac", "respiratory_failure"), Outcome(reads=("procedureevents",))),
        **dict.fromkeys(("icu_readmission", "icu_readmission_or_death"), Outcome(windowed=False)),
        "los_days": _STAY,
    },
    "eicu": {
        **dict.fromkeys(("mortality", *_CODED, "icu_readmission"), Outcome(windowed=False)),
        "aki": Outcome(windowed=False, reads=("intakeoutput", "pasthistory")),
        "los_days": _STAY,
    },
    "vitaldb": {
        **dict.fromkeys(("mortality", "icu_stay", "long_stay"), Outcome(windowed=False)),
        "aki": Outcome(windowed=False, needs=("lab_data",)),
        "los_days": _STAY,
    },
}
WHY_NOT = {
    ("eicu", "readmission"): "eICU cannot order a patient's hospital stays, and follow-up ends at discharge",
    ("vitaldb", "readmission"): "VitalDB has no dates, and follow-up ends at discharge",
}
ANCHOR_SOURCES = {
    "first_icu_discharge": "mimic",
    "operation_day": "mimic",
    "before_icu_admission": "eicu",
    "before_anaesthesia": "vitaldb",
    "end_of_surgery": "vitaldb",
}
SPLIT_METHODS = {"train": ("stratified", "temporal"), "external": ("external",), "descriptive": ("none",)}


def check_spec(spec: "CohortSpec") -> None:
    for name, label in spec.labels.items():
        for outcome in label.outcomes:
            _check_outcome(spec.source, name, label, outcome)
        if label.kind == "class" and spec.role != "train":
            raise Mistake(("labels", name, "kind"), "a class is cut on the training split, so it needs role train")
    if spec.source == "eicu" and not {"demographics", "chronic_history"} <= {*spec.declared}:
        reason = "eICU's height, weight and history are always shown. List demographics and chronic_history"
        raise Mistake(("declared",), reason)
    _check_anchor(spec)
    _check_settings(spec, spec.settings, ("settings",))
    for name, difference in spec.paper.items():
        try:
            _check_settings(spec, spec.settings.changed(difference.settings), ("paper", name, "settings"))
        except ValidationError as error:
            first = error.errors()[0]
            raise Mistake(("paper", name, "settings", *first["loc"]), first["msg"]) from None


def _check_outcome(source: str, name: str, label: "Label", outcome_name: str) -> None:
    outcome = OUTCOMES[source].get(outcome_name)
    if not outcome:
        reason = WHY_NOT.get((source, outcome_name), f"It has: {', '.join(sorted(OUTCOMES[source]))}")
        key = "outcome" if label.outcome else "any_of"
        raise Mistake(("labels", name, key), f"{source} has no outcome {outcome_name}. {reason}")
    if (label.kind == "binary") != (outcome.kind == "binary"):
        raise Mistake(("labels", name, "kind"), f"{outcome_name} is of kind {outcome.kind}. Say so under `kind`")
    if label.days and not outcome.windowed:
        raise Mistake(("labels", name, "days"), f"{outcome_name} in {source} has a fixed window. Remove `days`")
    if outcome_name == "readmission" and not label.days:
        raise Mistake(("labels", name), "readmission needs a window after discharge. Add `days: 30`")


def _check_settings(spec: "CohortSpec", settings: "Settings", within: Place) -> None:
    for name in ("coded_events", "any_code_counts"):
        if getattr(settings, name) and spec.source != "mimic":
            raise Mistake((*within, name), f"{spec.source} has no billing codes. Remove this")
    method = settings.split.method
    place = (*within, "split", "method")
    if method not in SPLIT_METHODS[spec.role]:
        raise Mistake(place, f"role {spec.role} needs split method {' or '.join(SPLIT_METHODS[spec.role])}")
    if method == "temporal" and spec.source != "mimic":
        raise Mistake(place, f"{spec.source} has no dates to split by. Use stratified")


def _check_anchor(spec: "CohortSpec") -> None:
    if (spec.anchor == "none") != (spec.role == "descriptive"):
        raise Mistake(("anchor",), "a descriptive cohort has anchor none, and any other needs a prediction time")
    if ANCHOR_SOURCES.get(spec.anchor, spec.source) != spec.source:
        raise Mistake(("anchor",), f"{spec.anchor} exists only in {ANCHOR_SOURCES[spec.anchor]}. Use custom")
    if spec.needs_recordings and spec.source != "vitaldb":
        raise Mistake(("needs_recordings",), "only vitaldb has recordings")
