"""The proof for the cohort itself: with the future hidden, no prediction time moves and no label has happened."""

from typing import NamedTuple

import duckdb

from periop.cohorts.candidates import own_labels
from periop.cohorts.spec import CohortSpec
from periop.errors import PeriopError
from periop.leakage.raw_rules import anchor_faults
from periop.leakage.release_rules import DESCRIPTIVE
from periop.leakage.replay import Replay, replayed
from periop.leakage.result import SQL, CheckResult, Eligibility, count_faults, not_applicable, not_checked, verdict
from periop.sources.staging import Staged
from periop.warehouse import Connection, count_rows, run_sql

TIME, LABELS = "prediction_time", "label_blindness"
TIME_REMEDY = (
    "Take the time from what is known by then, move any filter on later facts from WHERE or JOIN to a keep_ column, "
    "and say `planned: true` if the operation was known before its day."
)
LABEL_REMEDY = "Give the label an onset_ column and a window, or make it null for those samples."


class CohortProof(NamedTuple):
    checks: list[CheckResult]
    eligibility: list[Eligibility]


def prove_cohort(db: Connection, spec: CohortSpec, staged: Staged) -> CohortProof:
    if spec.role == "descriptive":
        return CohortProof([not_applicable(name, DESCRIPTIVE) for name in (TIME, LABELS)], [])
    faults = anchor_faults(db, spec)
    try:
        with replayed(db, spec, staged) as replay:
            faults |= count_faults(db, "cohort/times", is_anchored=spec.anchor != "custom")
            files = ", ".join(sorted(file.name for file in replay.files)[:3])
            gap = f"The cohort's SQL reads {files} by itself, where nothing can be hidden." if files else ""
            labels, eligibility = _labels(db, spec, replay, gap), [] if gap else _eligibility(db, spec)
    except (PeriopError, duckdb.DataError, duckdb.InvalidInputException):
        gap = "The cohort's SQL does not run on records whose future is made up. It may cast a value that comes late."
        labels, eligibility = not_checked(LABELS, gap), []
    clean = f"With the future hidden, all {count_rows(db, 'samples'):,} samples keep their prediction time."
    if spec.anchor != "custom":
        clean += f" Each is the one that the raw tables give for {spec.anchor}."
    return CohortProof([_finished(verdict(TIME, faults, clean), TIME_REMEDY, gap), labels], eligibility)


def _labels(db: Connection, spec: CohortSpec, replay: Replay, gap: str) -> CheckResult:
    binary = [name for name, label in spec.labels.items() if label.kind == "binary"]
    run_sql(db, SQL / "cohort" / "labels.sql", own_labels=own_labels(spec), binary_labels=binary)
    faults = {}
    for label, samples, is_whole in db.fetchall():
        if is_whole and (replay.files or replay.uses_ids):  # as the result of a chart review would be
            gap = gap or f"{label} seems to be given by id, so the records cannot show when it happened."
        else:
            faults[f"samples whose {label} has already happened at the prediction time"] = samples
    tried = "compared WHERE is_sample AND future <> 'real'"
    if own_labels(spec) and count_rows(db, f"(SELECT 1 FROM {tried} GROUP BY sample_id HAVING NOT bool_or(is_found))"):
        gap = gap or "With the future hidden, the cohort's SQL gives no row for some samples."
    if not (names := list(dict.fromkeys([*binary, *own_labels(spec)]))):
        gap = gap or "Only a binary label, or one that the cohort's SQL gives, can be tried."
    held = ", ".join(name for name in names if f"label_{name}" in db.table("samples").columns)
    return _finished(
        verdict(LABELS, faults, f"With the future hidden, no sample has any of these: {held}."), LABEL_REMEDY, gap
    )


def _finished(result: CheckResult, remedy: str, gap: str) -> CheckResult:
    if result.failed:
        return result.with_remedy(remedy)
    return not_checked(result.name, gap) if gap else result


def _eligibility(db: Connection, spec: CohortSpec) -> list[Eligibility]:
    run_sql(db, SQL / "cohort" / "eligibility.sql")
    criteria = [spec.candidates, *spec.criteria.values()]
    return [Eligibility(criterion=criteria[at], tried=tried, changed=n) for at, tried, n in sorted(db.fetchall())]
