"""Which files a DuckDB database read, from its own log of file operations."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from periop.warehouse import Connection

OPERATIONS = """
    SELECT message ->> 'path', message ->> 'op', count(*) FROM system.main.duckdb_logs
    WHERE type = 'FileSystem' GROUP BY ALL
"""


@contextmanager
def files_read(db: Connection) -> Iterator[set[Path]]:
    """Yield a set that, once the block ends, holds the resolved path of each local file that `db` read in it.

    The log belongs to the database: it covers `db`'s cursors on any thread, and no other database. A file behind a
    view counts, such as a staged table. One that was only written, only listed or spilled to does not. A relation
    reads when it is run, so fetch or store it within the block. Blocks may be nested.
    """
    files: set[Path] = set()
    with db.cursor() as log:  # apart from db's pending result and its transaction, which may have failed
        [(is_nested, spill)] = log.execute("""
            SELECT current_setting('enable_logging')::BOOLEAN AND current_setting('enabled_log_types') = 'FileSystem',
                current_setting('temp_directory')
        """).fetchall()
        if not is_nested:
            log.execute("CALL enable_logging('FileSystem', storage = 'memory')")
        earlier = set(log.execute(OPERATIONS).fetchall()) if is_nested else set()
        try:
            yield files
        finally:
            done = {(path, operation) for path, operation, _ in set(log.execute(OPERATIONS).fetchall()) - earlier}
            if not is_nested:
                log.execute("CALL disable_logging(); CALL truncate_duckdb_logs()")
            # Opening is enough, as the content may come from a cache.
            read = {path for path, _ in done if (path, "READ") in done or (path, "WRITE") not in done}
            paths = (Path(path.removeprefix("file://")).expanduser().resolve() for path in read)
            files.update(path for path in paths if not (spill and _is_spilled(path, Path(spill))))


def _is_spilled(path: Path, spill: Path) -> bool:
    return path.name.startswith("duckdb_temp_") and path.parent == spill.resolve()
