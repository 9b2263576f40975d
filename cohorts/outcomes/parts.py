"""Which outcomes make up each label, and which of their evidence may be read in this cohort and this dump."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from periop.cohorts.definition import CohortSpec, Label
from periop.errors import PeriopError
from periop.sources.descriptor import Outcome, describe

SHORTEST_UNTIMED_HOURS = 30 * 24
SQL_OUTCOME = Outcome(at_home=True)


class UntimedLabel(PeriopError):
    """A label would rest on evidence with no time, where that cannot be read."""

    label: str
    cause: str


class Part(NamedTuple):
    """One outcome of one label: a row of `label_outcomes`, which labels.sql reads."""

    label: str
    outcome: str
    hours: int | None
    whole_days: bool
    past_discharge: bool
    from_discharge: bool
    needs_stay: bool
    has_gap: bool
    is_staged: bool
    reads_codes: bool
    reads_signs: Literal["all", "early", "none"]
    """By codes alone, a timed sign can at most show that a complication was there too early."""


@dataclass
class Parts:
    parts: list[Part] = field(default_factory=list)
    absent: dict[str, str] = field(default_factory=dict)
    """The labels that this dump or these settings cannot support, each with the reason."""
    notes: list[str] = field(default_factory=list)


def sql_outcome(label: str) -> str:
    """The outcome behind a label that the cohort's SQL gives with an onset, and that periop puts in a window."""
    return f"sql/{label}"


def parts_of(spec: CohortSpec, is_preoperative: bool, absent_tables: Collection[str]) -> Parts:
    """`is_preoperative` says whether every sample is predicted before its operation."""
    found = Parts()
    weakened: dict[str, dict[str, None]] = {}
    for name, label in spec.labels.items():
        outcomes = {part: describe(spec.source).outcomes[part] for part in label.outcomes}
        if spec.is_windowed_by_onset(label):
            outcomes = {sql_outcome(name): SQL_OUTCOME}
        if not outcomes:
            continue
        is_long = (label.window_hours or SHORTEST_UNTIMED_HOURS) >= SHORTEST_UNTIMED_HOURS
        reads_untimed = is_preoperative and is_long and not spec.settings.timed_only
        if not reads_untimed:
            outcomes = _with_timed_evidence(spec, name, outcomes, is_preoperative)
            found.notes += [
                f"{name} reads no billing code, as codes have no time. There {part} means {each.timed_evidence}."
                for part, each in outcomes.items()
                if each.timed_evidence
            ]
        needs = {table for each in outcomes.values() for table in each.needs + each.timed_needs * (not reads_untimed)}
        if not outcomes:
            found.absent[name] = "It has no timed evidence, and the setting timed_only reads no other."
        elif lacking := sorted(needs & {*absent_tables}):
            usual = f"It needs the table {lacking[0]}, which this dump lacks."
            found.absent[name] = describe(spec.source).if_absent.get(lacking[0], usual)
        else:
            found.parts += [_part(spec, name, label, *pair, reads_untimed) for pair in outcomes.items()]
            for table in {table for each in outcomes.values() for table in each.reads} & {*absent_tables}:
                weakened.setdefault(table, {})[name] = None
            if label.outcomes and label.window_hours and (ends := describe(spec.source).follow_up_ends):
                found.notes.append(f"{name} counts nothing after follow-up ends, {ends}.")
    found.notes += [
        f"Without the table {table}, some evidence is lost for {', '.join(names)}."
        for table, names in sorted(weakened.items())
    ]
    return found


def _with_timed_evidence(
    spec: CohortSpec, label: str, outcomes: dict[str, Outcome], is_preoperative: bool
) -> dict[str, Outcome]:
    settings = spec.settings
    unreadable = ("untimed", "both") if settings.coded_events or settings.any_code_counts else ("untimed",)
    untimed = [name for name, outcome in outcomes.items() if outcome.evidence in unreadable]
    if untimed and not settings.timed_only:
        cause, remedy = "some samples are predicted after their operation", "Predict before the operation"
        if is_preoperative:
            cause, remedy = "its window is under 30 days", "Use `days: 30` or no window"
        refusal = UntimedLabel(
            f"{spec.name}: the label {label} cannot be made. All the evidence for {untimed[0]} is untimed, and "
            f"{cause}, so nothing would show that it began in the window. {remedy}, or choose an outcome with timed "
            "evidence."
        )
        refusal.label, refusal.cause = label, cause
        raise refusal
    return {name: outcome for name, outcome in outcomes.items() if name not in untimed}


def _part(spec: CohortSpec, name: str, label: Label, outcome_name: str, outcome: Outcome, reads_untimed: bool) -> Part:
    has_dates = describe(spec.source).has_dates
    has_codes = outcome.evidence != "timed"
    any_code = has_codes and spec.settings.any_code_counts
    return Part(
        label=name,
        outcome=outcome_name,
        hours=label.window_hours,
        whole_days=has_dates and label.days is not None,
        past_discharge=has_dates or outcome is SQL_OUTCOME,
        from_discharge=outcome.from_discharge,
        needs_stay=not outcome.at_home,
        has_gap=outcome.is_complication and not any_code,
        is_staged=outcome.is_staged,
        reads_codes=has_codes and reads_untimed,
        reads_signs="none" if any_code else "early" if has_codes and spec.settings.coded_events else "all",
    )
