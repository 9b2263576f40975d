"""The rules that tie a spec's parts to each other and to its source. A stored release is not held to them again."""

from pydantic import ValidationError

from periop.cohorts.definition import CohortSettings, CohortSpec, Label
from periop.cohorts.overlap import overlap_refusal
from periop.nearest import did_you_mean
from periop.sources.descriptor import describe, source_folders
from periop.sources.spec_file import Place, SpecError

SPLIT_METHODS = {"train": ("stratified", "temporal"), "external": ("external",), "descriptive": ("none",)}


def check_external_test(spec: CohortSpec, specs: dict[str, CohortSpec]) -> None:
    if spec.external_test_of is None:
        return
    place, trained = ("external_test_of",), specs.get(spec.external_test_of)
    if spec.role != "external":
        raise SpecError(place, "only a cohort with `role: external` tests another's models. Say so, or remove this")
    if not trained or trained.role != "train":
        names = [name for name, other in specs.items() if other.role == "train"]
        remedy = f"{did_you_mean(spec.external_test_of, names)}Choose from: {', '.join(names)}"
        raise SpecError(place, f"{spec.external_test_of} is no cohort that is trained on. {remedy}")
    if trained.source == spec.source:
        remedy = "Name another, or remove this and use --test-on, which compares their patients"
        raise SpecError(place, f"{trained.name} is from {spec.source} too, so they may share patients. {remedy}")
    if refusal := overlap_refusal(spec, trained) or overlap_refusal(trained, spec):
        raise SpecError(place, refusal)


def check_spec(spec: CohortSpec) -> None:
    if spec.source not in source_folders():
        remedy = f"{did_you_mean(spec.source, source_folders())}Choose from: {', '.join(source_folders())}"
        raise SpecError(("source",), f"there is no source {spec.source}. {remedy}")
    source = describe(spec.source)
    for name, label in spec.labels.items():
        for outcome in label.outcomes:
            _check_outcome(spec.source, name, label, outcome)
        if spec.prediction_time and not label.outcomes and label.kind != "binary":
            reason = "the SQL file gives one number for all of a row's prediction times. Use a built-in outcome"
            raise SpecError(("labels", name, "kind"), reason)
        if label.kind == "class" and spec.role != "train":
            raise SpecError(("labels", name, "kind"), "a class is cut on the training split, so it needs role train")
    if not {*source.always_declared} <= {*spec.declared}:
        always = " and ".join(source.always_declared)
        raise SpecError(("declared",), f"in {source.title}, {always} are always shown. List them")
    _check_anchor(spec)
    _check_settings(spec, spec.settings, ("settings",))
    for name, difference in spec.paper.items():
        try:
            _check_settings(spec, spec.settings.changed(difference.settings), ("paper", name, "settings"))
        except ValidationError as error:
            first = error.errors()[0]
            raise SpecError(("paper", name, "settings", *first["loc"]), first["msg"]) from None


def _check_outcome(source: str, name: str, label: Label, outcome_name: str) -> None:
    outcomes, unsupported = describe(source).outcomes, describe(source).unsupported_outcomes
    outcome = outcomes.get(outcome_name)
    if not outcome:
        remedy = f"{did_you_mean(outcome_name, outcomes)}It has: {', '.join(sorted(outcomes))}"
        reason = unsupported.get(outcome_name, remedy)
        key = "outcome" if label.outcome else "any_of"
        raise SpecError(("labels", name, key), f"{source} has no outcome {outcome_name}. {reason}")
    if (label.kind == "binary") != (outcome.kind == "binary"):
        raise SpecError(("labels", name, "kind"), f"{outcome_name} is of kind {outcome.kind}. Say so under `kind`")
    if label.window_hours and not outcome.windowed:
        unit = "days" if label.days else "hours"
        raise SpecError(("labels", name, unit), f"{outcome_name} in {source} has a fixed window. Remove `{unit}`")
    if outcome.from_discharge and not label.window_hours:
        raise SpecError(("labels", name), f"{outcome_name} needs a window after discharge. Add `days: 30`")


def _check_settings(spec: CohortSpec, settings: CohortSettings, within: Place) -> None:
    if settings.timed_only and (settings.coded_events or settings.any_code_counts):
        raise SpecError((*within, "timed_only"), "without timed evidence or codes, nothing is left. Remove one setting")
    for name in ("coded_events", "any_code_counts"):
        if getattr(settings, name) and not describe(spec.source).has_billing_codes:
            raise SpecError((*within, name), f"{spec.source} has no billing codes. Remove this")
    method = settings.split.method
    place = (*within, "split", "method")
    if method not in SPLIT_METHODS[spec.role]:
        raise SpecError(place, f"role {spec.role} needs split method {' or '.join(SPLIT_METHODS[spec.role])}")
    if method == "temporal" and not describe(spec.source).years_from:
        raise SpecError(place, f"{spec.source} has no dates to split by. Use stratified")


def _check_anchor(spec: CohortSpec) -> None:
    if (spec.anchor == "none") != (spec.role == "descriptive"):
        raise SpecError(("anchor",), "a descriptive cohort has anchor none, and any other needs a prediction time")
    if spec.prediction_time and spec.anchor == "none":
        raise SpecError(("prediction_time",), "a descriptive cohort has no prediction time to repeat. Remove this")
    source = describe(spec.source)
    if spec.anchor not in ("custom", "none", *source.anchors):
        remedy = f"{did_you_mean(spec.anchor, source.anchors)}Use custom, or one of: {', '.join(source.anchors)}"
        raise SpecError(("anchor",), f"{spec.source} has no anchor {spec.anchor}. {remedy}")
    if spec.needs_recordings and not source.recordings:
        raise SpecError(("needs_recordings",), f"{spec.source} has no recordings. Remove this")
