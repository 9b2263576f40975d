"""Loading a user's feature code, and calling it in a room."""

import runpy
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from unittest.mock import patch

import duckdb

from periop.cohorts.own_files import locate_code
from periop.errors import PeriopError
from periop.leakage.auditing.files import FileWatch
from periop.leakage.auditing.memory import Memory, forgetting_imports, users_modules
from periop.sources.spec_file import read_text
from periop.sources.staging import Staged
from periop.warehouse import Connection, count_rows

FeatureCode = Callable[[Connection], object]
"""Takes a DuckDB connection. Returns a DuckDB relation or a Polars, pandas or Arrow table with a row per sample."""

RESULT = "rebuild.main.features"
EVENTS = "visible_events"
# They are what the sample could see, so a clone has those of its original.
CLONED_EVENTS = f"""
    SELECT clone_id AS sample_id, time, available_at, code, value
    FROM memory.main.{EVENTS} JOIN rebuild.hidden.clones USING (sample_id)
"""
READABLE = (
    "Feature code can read `samples` (ids, prediction_time and declared_ columns, but no label or split), "
    "`visible_events`, and the staged columns that have an availability rule: those in periop's "
    "leakage/availability/{source}/columns.yaml."
)

_ONE_AT_A_TIME = RLock()  # files are watched for the whole process


class NeedsEvents(PeriopError):
    """The code asks for `visible_events`, which take long to make, and so are made only then."""


@dataclass(frozen=True)
class AuditedCode:
    name: str
    function: FeatureCode
    staged: Staged
    files: FileWatch
    memory: Memory
    import_watched: bool
    modules: set[Path]
    """The user's other Python files that it may have run. Complete once it is no longer `loaded`."""
    reads_events: bool = False

    def build(self, room: Connection, copied: Collection[str] = ()) -> None:
        """Call the code as if for the first time, and keep its table as RESULT.

        The room holds a copy of the tables in `copied`, so only the code itself can be reading their staged files.
        """
        if self.reads_events and EVENTS not in copied:
            room.execute(f"CREATE VIEW {EVENTS} AS {CLONED_EVENTS}")
        room.execute("CREATE SCHEMA own; SET search_path = 'own,main'")  # the code's tables clash with none of ours
        served = self.staged.files.keys() - set(copied)
        try:
            with forgetting_imports(self.modules), self.files.watching([room, *self.memory.connections], served):
                _store(room, self.function(room), self.name)
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            lacks_events = isinstance(error, duckdb.CatalogException) and EVENTS in str(error).splitlines()[0]
            kind = NeedsEvents if lacks_events else PeriopError
            raise kind(f"{self.name}: {error}\n{READABLE.format(source=self.staged.source)}") from None
        except duckdb.Error as error:
            raise PeriopError(f"{self.name}: {error}") from None
        finally:
            self.memory.restore()


@contextmanager
def loaded(features: FeatureCode | Path | str, staged: Staged) -> Iterator[AuditedCode]:
    name = getattr(features, "__name__", str(features))
    file, function = (None, "") if callable(features) else locate_code(str(features))
    home = [file.resolve().parent] if file else []
    files = FileWatch(staged, [Path.cwd(), *home])
    modules = {module for module in users_modules([*sys.modules]).values() if module.parent in home}
    neighbours = patch("sys.path", [*map(str, home), *sys.path])  # which it can import, like any script
    with closing(files.kernel), _ONE_AT_A_TIME, forgetting_imports(modules), neighbours:
        code = features if callable(features) else _load(file or Path(), function, files)
        files.imported()
        memory = Memory(code)
        memory.restore()  # which empties the caches of calls made before the audit
        yield AuditedCode(name, code, staged, files, memory, import_watched=not callable(features), modules=modules)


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
