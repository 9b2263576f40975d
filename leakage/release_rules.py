"""Rules that a release's own tables must obey. Each is one SQL file that counts the rows that break it."""

from periop.cohorts.spec import CohortSpec
from periop.leakage.result import SQL, CheckResult, count_faults, not_applicable, not_checked, verdict
from periop.warehouse import Connection, run_sql

DESCRIPTIVE = "The cohort is descriptive: it has no prediction time and no splits."


def cutoff(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role == "descriptive":
        return not_applicable("cutoff", DESCRIPTIVE)
    return verdict("cutoff", count_faults(db, "cutoff"), "Every event is stamped before its prediction time.")


def patient_split(db: Connection, spec: CohortSpec) -> CheckResult:
    name = "patient_split"
    result = verdict(name, count_faults(db, name, by_case=False), "No patient is on two sides of a split or a fold.")
    if result.passed and spec.role != "train":
        return not_applicable(name, "Every sample is in one split, and there are no folds.")
    return result


def temporal_order(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.settings.split.method != "temporal":
        return not_applicable("temporal_order", "The split is not by time.")
    faults = count_faults(db, "temporal_order")
    return verdict("temporal_order", faults, "Training precedes validation, which precedes test.")


def outcome_after_prediction(db: Connection, spec: CohortSpec) -> CheckResult:
    name = "outcome_after_prediction"
    if spec.role == "descriptive":
        return not_applicable(name, DESCRIPTIVE)
    binary = [label for label, defined in spec.labels.items() if defined.kind == "binary"]
    run_sql(db, SQL / f"{name}.sql", binary_labels=binary)
    counts = db.fetchall()
    early = {f"samples whose {label} began before the prediction time": n for label, n, _, _ in counts}
    timed, untimed = sum(row[2] for row in counts), sum(row[3] for row in counts)
    clean = f"None of the {timed:,} events that have an onset began before its prediction time."
    result = verdict(name, early, clean + f" The other {untimed:,} have none, and were not checked." * bool(untimed))
    return not_checked(name, "No label of 1 has an onset.") if result.passed and not timed else result


def external_only(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role != "external":
        return not_applicable("external_only", "The cohort is not an external test set.")
    return verdict("external_only", count_faults(db, "external_only"), "Every sample is for testing only.")
