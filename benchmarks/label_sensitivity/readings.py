"""The other defensible ways to read a label, and the labels that each can bear on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from periop.cohorts.spec import CohortSpec
from periop.cohorts.spec_rules import OUTCOMES
from periop.sources.schema import SOURCE_NAMES

RELEASED = "as_released"


@dataclass(frozen=True)
class Reading:
    name: str
    description: str
    settings: dict[str, Any]
    """Laid over the release's own. They also switch off those that they contradict."""
    obstacle: Callable[[CohortSpec, tuple[str, ...]], str | None] = lambda spec, outcomes: None
    """Why it has no bearing on a label made of these built-in outcomes."""
    remark: Callable[[CohortSpec, tuple[str, ...]], str | None] = lambda spec, outcomes: None
    """What a reader must know of such a label under it."""

    def applied_to(self, spec: CohortSpec) -> CohortSpec:
        return spec.model_copy(update={"settings": spec.settings.changed(self.settings)})

    def why_not(self, spec: CohortSpec, name: str) -> str | None:
        label = spec.labels[name]
        if not label.outcomes and not spec.is_windowed_by_onset(label):
            return "does not apply: the cohort's SQL gives this label"
        if obstacle := self.obstacle(spec, label.outcomes):
            return f"does not apply: {obstacle}"
        if self.applied_to(spec).settings == spec.settings:
            return "changes nothing: the release already reads it so"
        return None


def _untimed(spec: CohortSpec, outcomes: tuple[str, ...]) -> list[str]:
    """Those that have no timed evidence at all."""
    return [name for name in outcomes if OUTCOMES[spec.source][name].evidence == "untimed"]


def _all_timed(spec: CohortSpec, outcomes: tuple[str, ...]) -> bool:
    return all(OUTCOMES[spec.source][name].evidence == "timed" for name in outcomes)


def _timed_obstacle(spec: CohortSpec, outcomes: tuple[str, ...]) -> str | None:
    if _all_timed(spec, outcomes):
        return "it reads no billing code"
    return "it has no timed evidence" if len(_untimed(spec, outcomes)) == len(outcomes) else None


def _timed_remark(spec: CohortSpec, outcomes: tuple[str, ...]) -> str | None:
    if dropped := _untimed(spec, outcomes):
        return f"without {', '.join(dropped)}, for want of timed evidence"
    left = OUTCOMES[spec.source][outcomes[0]].timed_evidence
    return f"rests on {left}" if left and len(outcomes) == 1 else None


def _codes_obstacle(spec: CohortSpec, outcomes: tuple[str, ...]) -> str | None:
    if spec.source != "mimic":
        return f"{SOURCE_NAMES[spec.source]} has no billing codes"
    return "it reads no billing code" if _all_timed(spec, outcomes) else None


def _urine_obstacle(spec: CohortSpec, outcomes: tuple[str, ...]) -> str | None:
    if "aki" not in outcomes:
        return "kidney injury is no part of it"
    return "VitalDB's kidney injury has no urine criterion" if spec.source == "vitaldb" else None


READINGS = (
    Reading(
        "timed_only",
        "evidence with no time, such as a billing code, is not read",
        {"timed_only": True, "coded_events": False, "any_code_counts": False},
        _timed_obstacle,
        _timed_remark,
    ),
    Reading(
        "codes_only",
        "only a billing code makes a complication",
        {"coded_events": True, "timed_only": False},
        _codes_obstacle,
    ),
    Reading("undecided_as_1", "an undecided outcome happened", {"undecided": "event"}),
    Reading("undecided_as_0", "an undecided outcome did not happen", {"undecided": "none"}),
    Reading("no_urine", "kidney injury is not staged by urine output", {"aki_by_urine": False}, _urine_obstacle),
)
