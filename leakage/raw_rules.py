"""What future blindness holds fixed, checked against the raw tables: each sample's patient, time and declared facts."""

from periop.cohorts.spec import CohortSpec, Declared
from periop.leakage.release_rules import DESCRIPTIVE
from periop.leakage.result import SQL, CheckResult, count_faults, not_applicable, not_checked, verdict
from periop.sources.operations import attach_operations
from periop.sources.staging import Staged
from periop.warehouse import Connection, count_rows, identifier, run_sql

DECLARED_COLUMNS: dict[Declared, tuple[str, ...]] = {
    "demographics": ("declared_age", "declared_sex", "declared_ethnicity"),
    "procedure_group": ("declared_procedure_group",),
    "operation": ("declared_operation", "declared_operation_type"),
    "department": ("declared_department",),
    "urgency": ("declared_emergency",),
    "chronic_history": (),  # rows of a raw table, which its availability rule lets through
}


def attach_records(db: Connection, staged: Staged) -> None:
    """Create the raw views and `recorded`, which the checks below read."""
    staged.attach(db)
    attach_operations(db, staged.source)
    run_sql(db, SQL / "recorded" / f"{staged.source}.sql")


def patient_identity(db: Connection, spec: CohortSpec) -> CheckResult:
    faults = count_faults(db, "patient_identity")
    return verdict("patient_identity", faults, "Each of the source's patients has one subject_id.")


def prediction_time(db: Connection, spec: CohortSpec) -> CheckResult:
    """An early time is a fault too: one that moves with the outcome gives the outcome away."""
    name = "prediction_time"
    if spec.anchor == "none":
        return not_applicable(name, DESCRIPTIVE)
    if spec.anchor == "custom":
        return not_checked(name, "The anchor is custom, so there is no rule to check it against.")
    settings = spec.settings.model_dump(include={"icu_merge_hours", "hours_before_icu"})
    run_sql(db, SQL / name / f"{spec.anchor}.sql", **settings)
    faults = count_faults(db, f"{name}/compare")
    return verdict(name, faults, f"Every prediction time is the one that the raw tables give for {spec.anchor}.")


def declared_exceptions(db: Connection, spec: CohortSpec) -> CheckResult:
    if spec.role == "descriptive":
        return not_applicable("declared_exceptions", DESCRIPTIVE)
    allowed = {column for exception in spec.declared for column in DECLARED_COLUMNS[exception]}
    faults = {
        f"samples with {column}, which the spec does not declare": count_rows(
            db, f"samples WHERE {identifier(column)} IS NOT NULL"
        )
        for column in db.table("samples").columns
        if column.startswith("declared_") and column not in allowed
    }
    faults |= count_faults(db, "declared_exceptions")
    clean = f"Only the declared exceptions bypass the rule: {', '.join(spec.declared) or 'none'}."
    return verdict("declared_exceptions", faults, clean)
