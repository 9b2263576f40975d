"""What a check reports."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, JsonValue

from periop.warehouse import Connection, run_sql

SQL = Path(__file__).parent / "sql"


class CheckResult(BaseModel):
    """One check's verdict. It goes into manifests and logs, so it holds counts and names, never a patient's row."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    passed: bool
    summary: str
    details: dict[str, JsonValue] = {}


def verdict(name: str, faults: dict[str, int], clean: str) -> CheckResult:
    """Pass with the summary `clean` if every count of faults is zero, else fail and list them."""
    found = {fault: count for fault, count in faults.items() if count}
    summary = "; ".join(f"{fault}: {count:,}" for fault, count in found.items())
    return CheckResult(name=name, passed=not found, summary=summary or clean, details={**found})


def count_faults(db: Connection, file: str) -> dict[str, int]:
    """Run a file of `sql/`, whose last statement gives a row for each fault: its description and its count."""
    run_sql(db, SQL / f"{file}.sql")
    return dict(sorted(db.fetchall()))
