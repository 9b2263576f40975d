"""Running a cohort's SQL file, checking what it gave, and applying its criteria one at a time."""

import duckdb

from periop.cohorts.spec import CohortSpec
from periop.cohorts.spec_file import NAME
from periop.cohorts.summary import Step
from periop.errors import PeriopError
from periop.warehouse import Connection, count_rows, identifier

_WHOLE = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT"}
_TIMES = {"TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", "DATE"}
_NUMBERS = _WHOLE | {"FLOAT", "DOUBLE", "DECIMAL"}
# Each column, or prefix of columns, that the SQL may give: the types it may have, and those in words.
_TYPES: dict[str, tuple[set[str], str]] = {
    "sample_id": (_WHOLE, "a whole number"),
    "subject_id": (_WHOLE, "a whole number"),
    "encounter_id": (_WHOLE, "a whole number"),
    "prediction_time": (_TIMES, "a TIMESTAMP"),
    "operated_at": (_TIMES, "a TIMESTAMP"),
    "procedure_group": ({"VARCHAR"}, "text"),
    "keep_": ({"BOOLEAN"}, "true or false"),
    "label_": (_NUMBERS | {"BOOLEAN"}, "a number, or true or false"),
    "onset_": (_TIMES, "a TIMESTAMP"),
    "group_": (_WHOLE | {"VARCHAR", "BOOLEAN"}, "text, a whole number, or true or false"),
}


def select_candidates(db: Connection, spec: CohortSpec) -> list[Step]:
    """Create `chosen`, the rows of the cohort's SQL that meet every criterion, and return the attrition."""
    _run_query(db, spec)
    columns = columns_of(db, "candidates")
    _check_columns(spec, columns)
    unknown = "candidates ANTI JOIN encounters USING (encounter_id)"
    _refuse(db, spec, unknown, "an encounter_id that is null or not in `encounters`")
    if "subject_id" in columns:
        strangers = "candidates ANTI JOIN encounters USING (encounter_id, subject_id)"
        _refuse(db, spec, strangers, "a subject_id that is not their encounter's. Leave the column out")
    steps = [count_step(db, spec.candidates, "candidates")]
    kept = "candidates WHERE true"
    for name, description in spec.criteria.items():
        kept += f" AND keep_{name}"
        steps.append(count_step(db, description, kept, steps[-1]))
    sample_id = "" if "sample_id" in columns else ", encounter_id AS sample_id"
    db.execute(f"CREATE TABLE chosen AS SELECT *{sample_id} FROM {kept}")
    _check_not_empty(spec, steps)
    _check_rows(db, spec, columns)
    return steps


def count_step(db: Connection, criterion: str, relation: str, previous: Step | None = None) -> Step:
    [(samples, patients)] = db.execute(
        f"SELECT count(*), count(DISTINCT subject_id) FROM (SELECT encounter_id FROM {relation}) "
        "JOIN encounters USING (encounter_id)"
    ).fetchall()
    removed = previous.samples - samples if previous else 0
    return Step(criterion=criterion, removed=removed, samples=samples, patients=patients)


def columns_of(db: Connection, relation: str) -> dict[str, str]:
    return {name: kind.split("(")[0] for name, kind, *_ in db.execute(f"DESCRIBE {relation}").fetchall()}


def own_labels(spec: CohortSpec) -> list[str]:
    return [name for name, label in spec.labels.items() if not label.outcomes]


def _run_query(db: Connection, spec: CohortSpec) -> None:
    try:
        statements = db.extract_statements(spec.query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise PeriopError(f"{spec.sql} must hold exactly one SELECT. Name its steps with WITH.")
        # On the same line, so that DuckDB's line numbers are the file's.
        db.execute(f"CREATE TABLE candidates AS {spec.query}")
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
        raise PeriopError(f"{spec.sql} does not run. DuckDB says:\n{error}") from None
    names = [name.lower() for name in db.sql(spec.query).columns]  # the table has renamed any repeats
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise PeriopError(f"{spec.sql} gives the column {repeated[0]} twice. Keep one.")


def _check_columns(spec: CohortSpec, columns: dict[str, str]) -> None:
    needed = ["encounter_id", *(f"keep_{name}" for name in spec.criteria), *(f"label_{n}" for n in own_labels(spec))]
    for name in needed + ["prediction_time"] * (spec.anchor != "none"):
        if name not in columns:
            raise PeriopError(f"{spec.sql} gives no column {name}, which {spec.name} needs. Add it to the SELECT.")
    for name, kind in columns.items():
        rule = _TYPES.get(name) or _TYPES.get(name.partition("_")[0] + "_")
        if not rule or not NAME.fullmatch(name.partition("_")[2]):
            allowed = ", ".join(key + "NAME" * key.endswith("_") for key in _TYPES)
            raise PeriopError(f"{spec.sql} gives a column {name}, which would be lost. It may give: {allowed}.")
        if kind not in rule[0]:
            raise PeriopError(f"{spec.sql}: {name} is {kind}, and must be {rule[1]}. Cast it.")
        if name.startswith(("label_", "onset_")) and name.partition("_")[2] not in own_labels(spec):
            raise PeriopError(f"{spec.sql} gives {name}. List that label in the spec, with no `outcome`, or remove it.")
        if name.startswith("keep_") and not spec.shares_sql and name not in needed:
            raise PeriopError(f"{spec.sql} gives {name}. List it under the spec's `criteria`, or remove it.")


def _check_not_empty(spec: CohortSpec, steps: list[Step]) -> None:
    if steps[-1].samples:
        return
    last = next(index for index, step in enumerate(steps) if not step.samples)
    counts = "".join(f"\n  {step.samples:>9,}  {step.criterion}" for step in steps[: last + 1])
    raise PeriopError(
        f"{spec.name} is empty on this data. Left after each step:{counts}\n"
        "Check that the dump holds such patients, or loosen the last step."
    )


def _check_rows(db: Connection, spec: CohortSpec, columns: dict[str, str]) -> None:
    huge = "chosen WHERE sample_id IS NOT NULL AND try_cast(sample_id AS BIGINT) IS NULL"
    _refuse(db, spec, huge, "a sample_id of 2^63 or more. Give a smaller number, such as hash(...) >> 1")
    repeats = "(FROM chosen QUALIFY count(*) OVER (PARTITION BY sample_id) > 1 OR sample_id IS NULL)"
    _refuse(db, spec, repeats, "a repeated or null sample. Keep one row per encounter, or give each its own sample_id")
    if spec.anchor != "none":
        untimed = "chosen WHERE NOT coalesce(isfinite(prediction_time), false)"
        _refuse(db, spec, untimed, "no prediction_time. Leave them out with a criterion, so that they are counted")
    if "procedure_group" in columns:
        unknown = "chosen WHERE procedure_group NOT IN (SELECT procedure_group FROM procedure_groups)"
        _refuse(db, spec, unknown, "a procedure_group that is not in `procedure_groups`")
    for name in own_labels(spec):
        value = f"{identifier(f'label_{name}')}::DOUBLE"
        if spec.labels[name].kind == "binary":
            _refuse(db, spec, f"chosen WHERE {value} NOT IN (0, 1)", f"a label_{name} that is not 0, 1 or null")
        else:
            wrong = f"chosen WHERE NOT isfinite({value}) OR {value} < 0"
            _refuse(db, spec, wrong, f"a label_{name} that is not a number of days from 0 up, or null")


def _refuse(db: Connection, spec: CohortSpec, rows: str, fault: str) -> None:
    if count := count_rows(db, rows):
        raise PeriopError(f"{spec.sql}: {count:,} {'row has' if count == 1 else 'rows have'} {fault}.")
