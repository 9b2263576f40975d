"""Future blindness for a user's own feature code: a SQL file or a Python function over the staged tables."""

import runpy
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb

from periop.cohorts.build import build_cohort
from periop.cohorts.spec import CohortSpec
from periop.cohorts.spec_file import read_text
from periop.errors import PeriopError
from periop.leakage.blinding import unblinded
from periop.leakage.blindness import OTHERS, Proof, prove_blind
from periop.leakage.comparison import changes
from periop.sources.staging import Staged
from periop.warehouse import Connection, connect, count_rows

FeatureCode = Callable[[Connection], object]
"""Takes a DuckDB connection. Returns a DuckDB relation or a Polars, pandas or Arrow table with a row per sample."""

RESULT = "rebuild.main.features"
READABLE = (
    "Feature code can read `samples` (ids, prediction_time and declared_ columns, but no label or split) and the "
    "staged columns that have an availability rule: those in periop's leakage/availability/{source}.yaml."
)


def audit(features: FeatureCode | Path | str, spec: CohortSpec, staged: Staged, scratch: Path | None = None) -> Proof:
    """Run `features` on the real tables and on tables with each sample's future hidden, and compare.

    `features` is a function, `FILE.sql`, `FILE.py:FUNCTION`, or `FILE.py` if its function is named `features`.
    """
    if spec.role == "descriptive":
        raise PeriopError(f"{spec.name} has no prediction time, so it has no future to hide. Audit another cohort.")
    name = getattr(features, "__name__", str(features))
    code = features if callable(features) else _load(str(features))

    def build(room: Connection) -> None:
        room.execute("CREATE SCHEMA own; SET search_path = 'own,main'")  # the code's tables clash with none of ours
        try:
            _store(room, code(room), name)
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            raise PeriopError(f"{name}: {error}\n{READABLE.format(source=spec.source)}") from None
        except duckdb.Error as error:
            raise PeriopError(f"{name}: {error}") from None

    with connect(scratch) as db:
        build_cohort(db, spec, staged)
        with unblinded(db, staged) as room:
            build(room)
            _require_content(room, name)
            db.execute(f"CREATE TABLE features AS FROM {RESULT}")
        proof = prove_blind(db, spec, staged, build, with_events=False)
        if any(not leak.sources or OTHERS in leak.sources for leak in proof.leaks):
            _require_repeatable(db, staged, build, name)
    return proof


def _load(target: str) -> FeatureCode:
    path, colon, function = target.rpartition(".py:")
    file = Path(f"{path}.py" if colon else target)
    function = function if colon else "features"
    if file.suffix.lower() not in (".sql", ".py"):
        raise PeriopError(f"{target} is neither SQL nor Python. Give FILE.sql or FILE.py:FUNCTION.")
    if not file.is_file():
        raise PeriopError(f"There is no file {file}.")
    if file.suffix.lower() == ".sql":
        query = read_text(file)
        return lambda db: db.sql(query)
    sys.path.insert(0, str(file.resolve().parent))  # as for any script, so that it can import its neighbours
    code = runpy.run_path(str(file)).get(function)
    if not callable(code):
        raise PeriopError(f"{file} has no function {function}. Name yours as {file}:FUNCTION.")
    return code


def _store(room: Connection, result: object, name: str) -> None:
    """Keep the code's result where the comparison looks for it, if it is one row per sample."""
    if not (isinstance(result, duckdb.DuckDBPyRelation) or hasattr(result, "__arrow_c_stream__")):
        given = "nothing" if result is None else f"a {type(result).__name__}"
        raise PeriopError(
            f"{name} gave {given}, not a table. End a SQL file with a SELECT. From a function, return a DuckDB "
            "relation or a Polars, pandas or Arrow table."
        )
    room.register("audited_result", result)
    room.execute(f"CREATE TABLE {RESULT} AS FROM audited_result")
    columns = dict(room.execute(f"SELECT column_name, column_type FROM (DESCRIBE {RESULT})").fetchall())
    if not columns.get("sample_id", "").endswith(("INT", "INTEGER")):
        raise PeriopError(f"{name} gave no integer column sample_id. Take it from `samples` in the last SELECT.")
    if strangers := count_rows(room, f"{RESULT} ANTI JOIN rebuild.main.samples USING (sample_id)"):
        raise PeriopError(f"{name} gave {strangers:,} rows whose sample_id is not in `samples`. Start from that table.")
    if repeated := count_rows(room, f"(SELECT sample_id FROM {RESULT} GROUP BY sample_id HAVING count(*) > 1)"):
        raise PeriopError(
            f"{name} gave more than one row for {repeated:,} samples. Aggregate to one row per sample_id."
        )


def _require_content(room: Connection, name: str) -> None:
    if len(room.sql(f"FROM {RESULT}").columns) < 2 or not count_rows(room, RESULT):
        raise PeriopError(f"{name} gave no rows, or no column but sample_id, so there is nothing to audit.")


def _require_repeatable(db: Connection, staged: Staged, build: Callable[[Connection], None], name: str) -> None:
    with unblinded(db, staged) as room:
        build(room)
        unstable = db.execute(f"SELECT DISTINCT name FROM ({changes(db, with_events=False)}) ORDER BY name").fetchall()
    if unstable:
        raise PeriopError(
            f"{name} is not deterministic, so it cannot be audited: two runs on the same tables differ in "
            f"{', '.join(column for (column,) in unstable)}. Remove randomness and the clock, and break every tie."
        )
