"""What each source can support, and the rules that tie a spec's parts together."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic import ValidationError

from periop.cohorts.spec_file import Mistake, Place

if TYPE_CHECKING:
    from periop.cohorts.spec import CohortSpec, Label, Settings


class Outcome(NamedTuple):
    kind: str = "binary"
    windowed: bool = True
    """Whether it takes `days` or `hours`."""
    is_complication: bool = False
    """Whether a sign in the gap around the operation may be the operation's reason."""
    is_staged: bool = False
    evidence: Literal["timed", "untimed", "both"] = "timed"
    """Untimed evidence counts only before the operation, for a window to discharge or of 30 days or more."""
    timed_evidence: str = ""
    """What is left without the untimed kind, in words."""
    at_home: bool = False
    """Whether a patient is still at risk after discharge, given a window."""
    from_discharge: bool = False
    """Whether its window starts at discharge."""
    needs: tuple[str, ...] = ()
    """Optional tables without which it cannot be told."""
    reads: tuple[str, ...] = ()
    """Optional tables that add evidence."""
    timed_needs: tuple[str, ...] = ()
    """Those of `reads` without which its timed evidence could never show."""


_STAY = Outcome("days", windowed=False)
_FIXED = Outcome(windowed=False)
_BILLED = Outcome(is_complication=True, evidence="untimed")
_CHARTED = Outcome(is_complication=True, evidence="both")
_CODED = ("sepsis", "cardiac", "respiratory_failure", "vte", "arrhythmia", "delirium", "heart_failure")
_VALVE = ("stroke", "thromboembolism", "prosthesis_infection", "endocarditis", "prosthesis_failure", "other_prosthetic")
_AKI = Outcome(is_complication=True, is_staged=True)

OUTCOMES: dict[str, dict[str, Outcome]] = {
    "mimic": {
        "mortality": Outcome(at_home=True),
        "readmission": Outcome(at_home=True, from_discharge=True),
        **dict.fromkeys((*_CODED, *_VALVE), _BILLED),
        "aki": _AKI._replace(
            evidence="both",
            timed_evidence="creatinine, urine output and dialysis",
            reads=("chartevents", "outputevents", "procedureevents"),
        ),
        "sepsis": _CHARTED._replace(
            timed_evidence="infection with organ dysfunction",
            reads=("chartevents", "inputevents", "microbiologyevents", "prescriptions", "procedureevents"),
            timed_needs=("microbiologyevents", "prescriptions"),
        ),
        "cardiac": _CHARTED._replace(
            timed_evidence="a cardiac arrest charted in the ICU, and no infarction or shock",
            reads=("procedureevents",),
            timed_needs=("procedureevents",),
        ),
        "respiratory_failure": _CHARTED._replace(
            timed_evidence="invasive ventilation and respiratory arrest",
            reads=("chartevents", "procedureevents"),
            timed_needs=("procedureevents",),
        ),
        "prolonged_ventilation": Outcome(is_complication=True, needs=("procedureevents",), reads=("chartevents",)),
        **dict.fromkeys(("icu_admission", "icu_readmission", "icu_readmission_or_death"), Outcome()),
        "long_stay": _FIXED,
        "los_days": _STAY,
    },
    "eicu": {
        **dict.fromkeys(("mortality", "icu_admission", "icu_readmission"), Outcome()),
        **dict.fromkeys(_CODED, Outcome(is_complication=True)),
        "respiratory_failure": Outcome(is_complication=True, reads=("respiratorycare",)),
        "aki": _AKI._replace(reads=("intakeoutput", "pasthistory")),
        "long_stay": _FIXED,
        "los_days": _STAY,
    },
    "vitaldb": {
        **dict.fromkeys(("mortality", "long_stay"), _FIXED),
        "icu_stay": _FIXED._replace(evidence="untimed"),
        "aki": _AKI._replace(needs=("lab_data",)),
        "los_days": _STAY,
    },
}
# Where follow-up stops whatever the window, in the sources that have no dates.
FOLLOW_UP_ENDS = {"eicu": "at hospital discharge", "vitaldb": "7 days after surgery"}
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
        if spec.prediction_time and not label.outcomes and label.kind != "binary":
            reason = "the SQL file gives one number for all of a row's prediction times. Use a built-in outcome"
            raise Mistake(("labels", name, "kind"), reason)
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
    if label.window_hours and not outcome.windowed:
        unit = "days" if label.days else "hours"
        raise Mistake(("labels", name, unit), f"{outcome_name} in {source} has a fixed window. Remove `{unit}`")
    if outcome.from_discharge and not label.window_hours:
        raise Mistake(("labels", name), f"{outcome_name} needs a window after discharge. Add `days: 30`")


def _check_settings(spec: "CohortSpec", settings: "Settings", within: Place) -> None:
    if settings.timed_only and (settings.coded_events or settings.any_code_counts):
        raise Mistake((*within, "timed_only"), "without timed evidence or codes, nothing is left. Remove one setting")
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
    if spec.prediction_time and spec.anchor == "none":
        raise Mistake(("prediction_time",), "a descriptive cohort has no prediction time to repeat. Remove this")
    if ANCHOR_SOURCES.get(spec.anchor, spec.source) != spec.source:
        raise Mistake(("anchor",), f"{spec.anchor} exists only in {ANCHOR_SOURCES[spec.anchor]}. Use custom")
    if spec.needs_recordings and spec.source != "vitaldb":
        raise Mistake(("needs_recordings",), "only vitaldb has recordings")
