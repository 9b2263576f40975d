"""Rules that a release's own tables must obey. Each is one SQL file that counts the rows that break it."""

from periop.cohorts.spec import CohortSpec
from periop.leakage.result import CheckResult, count_faults, verdict
from periop.warehouse import Connection

DESCRIPTIVE = "Does not apply: the cohort is descriptive and has no prediction time."


def cutoff(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role == "descriptive":
        return verdict("cutoff", {}, DESCRIPTIVE)
    return verdict("cutoff", count_faults(db, "cutoff"), "Every event is stamped before its prediction time.")


def patient_split(db: Connection, spec: CohortSpec) -> CheckResult:
    faults = count_faults(db, "patient_split")
    return verdict("patient_split", faults, "No patient is on two sides of a split or a fold.")


def temporal_order(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.settings.split.method != "temporal":
        return verdict("temporal_order", {}, "Does not apply: the split is not by time.")
    faults = count_faults(db, "temporal_order")
    return verdict("temporal_order", faults, "Training precedes validation, which precedes test.")


def outcome_after_prediction(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role == "descriptive":
        return verdict("outcome_after_prediction", {}, DESCRIPTIVE)
    faults = count_faults(db, "outcome_after_prediction")
    return verdict("outcome_after_prediction", faults, "No outcome began before its prediction time.")


def external_only(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role != "external":
        return verdict("external_only", {}, "Does not apply: the cohort is not an external test set.")
    return verdict("external_only", count_faults(db, "external_only"), "Every sample is for testing only.")
