"""A cohort's counts and descriptive tables, from the working tables of its build."""

from pathlib import Path

from periop.cohorts.spec import CohortSpec, Label
from periop.cohorts.summary import Table
from periop.warehouse import Connection

FOLDER = Path(__file__).parent


def describe(db: Connection, spec: CohortSpec, labels: dict[str, Label]) -> tuple[dict[str, int], dict[str, Table]]:
    return _counts(db, spec, labels), _tables(db, spec, labels)


def _counts(db: Connection, spec: CohortSpec, labels: dict[str, Label]) -> dict[str, int]:
    queries = {
        "samples": "SELECT count(*) FROM main.samples",
        "patients": "SELECT count(DISTINCT subject_id) FROM main.samples",
        "test_samples": "SELECT count(*) FROM main.samples WHERE split = 'test'",
    }
    if spec.source == "vitaldb":
        queries["source_cases"] = "SELECT count(*) FROM encounters"
        queries["source_deaths"] = "SELECT count(*) FROM encounters WHERE died_in_hospital"
    else:
        queries["icu_merges"] = "SELECT coalesce(sum(merges), 0) FROM icu_stays SEMI JOIN eligible USING (encounter_id)"
    if spec.name == "vr_general":
        queries["admissions"] = "SELECT count(*) FROM encounters SEMI JOIN eligible USING (subject_id)"
        for valve in ("aortic", "mitral", "pulmonary", "tricuspid"):
            queries[valve] = f"SELECT count(*) FROM main.samples WHERE group_valve = '{valve}'"
    events = {
        name: f"SELECT count(*) FROM main.samples WHERE label_{name} = 1"
        for name, label in labels.items()
        if label.kind == "binary"
    }
    queries = queries | events | queries  # a label that is named like a count does not replace it
    [row] = db.execute("SELECT " + ", ".join(f"({query})" for query in queries.values())).fetchall()
    return dict(zip(queries, row, strict=True))


def _tables(db: Connection, spec: CohortSpec, labels: dict[str, Label]) -> dict[str, Table]:
    return {}
