"""Running a cohort's SQL file, checking what it gave, and applying its criteria one at a time."""

from pathlib import Path

import duckdb

from periop.cohorts.added_columns import add_columns
from periop.cohorts.definition import MAX_REPEATS, CohortSpec, Repeats
from periop.cohorts.group_names import check_group_names
from periop.cohorts.summary import AttritionStep
from periop.errors import PeriopError
from periop.nearest import did_you_mean
from periop.sources.spec_file import NAME
from periop.warehouse import Connection, count_rows, identifier, run_sql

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


def select_candidates(db: Connection, spec: CohortSpec) -> list[AttritionStep]:
    """Create `chosen`, the rows of the cohort's SQL that meet every criterion, and return the attrition."""
    create_candidates(db, spec)
    check_group_names(db, spec)
    columns = columns_of(db, "candidates")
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
    if spec.prediction_time:
        steps.append(_repeat(db, spec, spec.prediction_time))
        _check_not_empty(spec, steps)
    return steps


def create_candidates(db: Connection, spec: CohortSpec) -> None:
    """Create `candidates`, the rows of the cohort's SQL, and the macro `prediction_times(relation)` over such rows."""
    _run_query(db, spec)
    add_columns(db, spec)
    _check_columns(spec, columns_of(db, "candidates"))
    if spec.anchor != "none":
        hours = list(spec.prediction_time.hours) if spec.prediction_time else [0]
        run_sql(db, Path(__file__).with_name("prediction_times.sql"), hours=hours, repeats=bool(spec.prediction_time))


def _repeat(db: Connection, spec: CohortSpec, repeats: Repeats) -> AttritionStep:
    """Give each chosen row a sample for each of its times. Its id is the row's, followed by three more digits."""
    huge = f"chosen WHERE abs(sample_id::HUGEINT) >= {2**63 // MAX_REPEATS}"
    _refuse(db, spec, huge, "a sample_id that leaves no room to number its times. Give one under 10^15")
    rows = count_rows(db, "chosen")
    db.execute(f"""
        CREATE OR REPLACE TABLE chosen AS
        SELECT * EXCLUDE (given_time, turn) REPLACE (sample_id::BIGINT * {MAX_REPEATS} + turn AS sample_id)
        FROM prediction_times(chosen)
    """)
    left = count_rows(db, f"chosen WHERE sample_id % {MAX_REPEATS} = 0")
    step = count_step(db, f"One sample every {repeats.every} for {repeats.during}, while alive in hospital", "chosen")
    return step.model_copy(update={"removed": rows - left})


def create_timed_candidates(db: Connection, spec: CohortSpec) -> None:
    """Create `timed_candidates`: what the SQL says of each row at each time, in the same columns for any spec."""
    given = columns_of(db, "candidates")
    optional = {"operated_at": "TIMESTAMP", "procedure_group": "VARCHAR"}
    columns = ", ".join(f"{name if name in given else 'NULL'}::{kind} AS {name}" for name, kind in optional.items())
    own_id = "sample_id" if "sample_id" in given else "encounter_id"
    sample_id = f"{own_id}::HUGEINT * {MAX_REPEATS} + turn" if spec.prediction_time else own_id
    criteria = ", ".join(f"coalesce(keep_{name}, false)" for name in spec.criteria)
    labels = ", ".join(f"label_{name}::DOUBLE" for name in own_labels(spec))
    db.execute(f"""
        CREATE VIEW timed_candidates AS
        SELECT
            try(({sample_id})::BIGINT) AS sample_id, encounter_id::BIGINT AS encounter_id, prediction_time, given_time,
            turn, {columns}, [{criteria}]::BOOLEAN[] AS criteria, [{labels}]::DOUBLE[] AS labels
        FROM prediction_times(candidates)
    """)


def count_step(db: Connection, criterion: str, relation: str, previous: AttritionStep | None = None) -> AttritionStep:
    [(samples, patients)] = db.execute(
        f"SELECT count(*), count(DISTINCT subject_id) FROM (SELECT encounter_id FROM {relation}) "
        "JOIN encounters USING (encounter_id)"
    ).fetchall()
    removed = previous.samples - samples if previous else 0
    return AttritionStep(criterion=criterion, removed=removed, samples=samples, patients=patients)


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
    needed += [f"onset_{name}" for name, label in spec.labels.items() if spec.is_windowed_by_onset(label)]
    for name in needed + ["prediction_time"] * (spec.anchor != "none"):
        if name not in columns and name in spec.places:
            kind = name.partition("_")[0]
            hint = did_you_mean(name, [each for each in columns if each.startswith(kind) and each not in needed])
            remedy = f"Give its SQL here, under `{'onset' if kind == 'onset' else 'sql'}`"
            raise PeriopError(f"{spec.places[name]}: {spec.sql} gives no column {name}. {hint}{remedy}.")
        if name not in columns:
            raise PeriopError(f"{spec.sql} gives no column {name}, which {spec.name} needs. Add it to the SELECT.")
    for name, kind in columns.items():
        rule = _TYPES.get(name) or _TYPES.get(name.partition("_")[0] + "_")
        if not rule or not NAME.fullmatch(name.partition("_")[2]):
            allowed = ", ".join(key + "NAME" * key.endswith("_") for key in _TYPES)
            raise PeriopError(f"{spec.sql} gives a column {name}, which would be lost. It may give: {allowed}.")
        if kind not in rule[0]:
            raise PeriopError(f"{spec.origin(name)}: {name} is {kind}, and must be {rule[1]}. Cast it.")
        if name.startswith(("label_", "onset_")) and name.partition("_")[2] not in own_labels(spec):
            raise PeriopError(f"{spec.sql} gives {name}. List that label in the spec, with no `outcome`, or remove it.")
        if name.startswith("keep_") and not spec.shares_sql and name not in needed:
            raise PeriopError(f"{spec.sql} gives {name}. List it under the spec's `criteria`, or remove it.")


def _check_not_empty(spec: CohortSpec, steps: list[AttritionStep]) -> None:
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
        value, origin = f"{identifier(f'label_{name}')}::DOUBLE", spec.origin(f"label_{name}")
        if spec.is_windowed_by_onset(spec.labels[name]):
            untimed = f"chosen WHERE {value} = 1 AND onset_{name} IS NULL"
            _refuse(
                db, spec, untimed, f"a label_{name} of 1 with no onset_{name}, so its window cannot be applied", origin
            )
        if spec.labels[name].kind == "binary":
            _refuse(db, spec, f"chosen WHERE {value} NOT IN (0, 1)", f"a label_{name} that is not 0, 1 or null", origin)
        else:
            wrong = f"chosen WHERE NOT isfinite({value}) OR {value} < 0"
            _refuse(db, spec, wrong, f"a label_{name} that is not a number of days from 0 up, or null", origin)


def _refuse(db: Connection, spec: CohortSpec, rows: str, fault: str, origin: str = "") -> None:
    if count := count_rows(db, rows):
        raise PeriopError(f"{origin or spec.sql}: {count:,} {'row has' if count == 1 else 'rows have'} {fault}.")
