"""Loading a user's feature code, and calling it in a room."""

import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from unittest.mock import patch

import duckdb

from periop.errors import PeriopError
from periop.leakage.auditing.files import FileWatch
from periop.leakage.auditing.memory import Memory, forgetting_imports
from periop.sources.spec_file import read_text
from periop.sources.staging import Staged
from periop.warehouse import Connection, count_rows

FeatureCode = Callable[[Connection], object]
"""Takes a DuckDB connection. Returns a DuckDB relation or a Polars, pandas or Arrow table with a row per sample."""

RESULT = "rebuild.main.features"
READABLE = (
    "Feature code can read `samples` (ids, prediction_time and declared_ columns, but no label or split) and the "
    "staged columns that have an availability rule: those in periop's leakage/availability/{source}/columns.yaml."
)

_ONE_AT_A_TIME = RLock()  # files are watched for the whole process


@dataclass(frozen=True)
class AuditedCode:
    name: str
    function: FeatureCode
    staged: Staged
    files: FileWatch
    memory: Memory

    def build(self, room: Connection, copied: Iterable[str] = ()) -> None:
        """Call the code as if for the first time, and keep its table as RESULT.

        The room holds a copy of the tables in `copied`, so only the code itself can be reading their staged files.
        """
        room.execute("CREATE SCHEMA own; SET search_path = 'own,main'")  # the code's tables clash with none of ours
        served = self.staged.files.keys() - set(copied)
        try:
            with forgetting_imports(), self.files.watching([room, *self.memory.connections], served):
                _store(room, self.function(room), self.name)
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            raise PeriopError(f"{self.name}: {error}\n{READABLE.format(source=self.staged.source)}") from None
        except duckdb.Error as error:
            raise PeriopError(f"{self.name}: {error}") from None
        finally:
            self.memory.restore()


@contextmanager
def loaded(features: FeatureCode | Path | str, staged: Staged) -> Iterator[AuditedCode]:
    name = getattr(features, "__name__", str(features))
    file, function = (None, "") if callable(features) else _locate(str(features))
    home = [file.resolve().parent] if file else []
    files = FileWatch(staged, [Path.cwd(), *home])
    # Like any script, it can import its neighbours.
    with closing(files.kernel), _ONE_AT_A_TIME, forgetting_imports(), patch("sys.path", [*map(str, home), *sys.path]):
        code = features if callable(features) else _load(file or Path(), function, files)
        files.imported()
        memory = Memory(code)
        memory.restore()  # which empties the caches of calls made before the audit
        yield AuditedCode(name, code, staged, files, memory)


def _locate(target: str) -> tuple[Path, str]:
    path, colon, function = target.rpartition(".py:")
    file = Path(f"{path}.py" if colon else target)
    if file.suffix.lower() not in (".sql", ".py"):
        raise PeriopError(f"{target} is neither SQL nor Python. Give FILE.sql or FILE.py:FUNCTION.")
    if not file.is_file():
        raise PeriopError(f"There is no file {file}.")
    return file, function if colon else "features"


def _load(file: Path, function: str, files: FileWatch) -> FeatureCode:
    if file.suffix.lower() == ".sql":
        query = read_text(file)
        return lambda db: db.sql(query)
    with files.watching([]):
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
