"""Finding a user's plain tables and their columns."""

import re
from pathlib import Path

from periop.errors import PeriopError
from periop.sources.mapping.given import GIVEN, Given, Opened, RawTable, select_given
from periop.sources.mapping.source_file import FILE, SourceFile, TableMapping
from periop.sources.readers.any_file import column_names
from periop.sources.readers.dump import with_its_shards
from periop.sources.schema import ColumnType, Table
from periop.warehouse import Connection, identifier, literal

TABLE_FILE = re.compile(r"([^.~_].*)\.(?:csv|csv\.gz|tsv|txt|parquet|pq)", re.IGNORECASE)


def open_extract(folder: Path, file: SourceFile) -> Opened:
    if "events" in file.mapping.model_fields_set:
        raise file.error(("events",), "only a MEDS dataset has events. Remove this, or use --source meds=DIR")
    raw: dict[str, RawTable] = {}
    columns: dict[str, dict[str, str]] = {}
    notes = []
    for name, given in GIVEN.items():
        mapped: TableMapping | None = getattr(file.mapping, name, None)
        if not mapped or not (path := _find(folder, name, mapped, file)):
            continue
        header = header_of(path, [*given.columns, *mapped.columns.values()])
        columns[name] = _own_names(name, given, mapped, path, header, file)
        kinds: dict[str, ColumnType] = {own: given.columns[role] for role, own in columns[name].items()}
        if name == "operations":
            for finding in file.mapping.operations.findings:
                _require_column(finding, path, header, file, (name, "findings", finding))
                kinds.setdefault(finding.lower(), "VARCHAR")
        filled = tuple(columns[name][role] for role in given.filled)
        varied = tuple(columns[name][role] for role in ("operation_id", "value") if role in columns[name])
        table = Table(columns=kinds, filled=filled, varied=varied, unique=columns[name].get("operation_id"))
        raw[name] = RawTable(path, table)
        if unread := [column for column in header if column and column not in kinds]:
            notes.append(f"These columns of {path.name} are not read: {', '.join(unread)}.")
    if unread := [path.name for path in table_files(folder) if path not in {each.path for each in raw.values()}]:
        notes.append(f"These files are not read: {', '.join(unread)}.")

    def attach(db: Connection) -> list[str]:
        for name in GIVEN:
            select_given(
                db, name, {role: identifier(own) for role, own in columns.get(name, {}).items()}, f"raw_{name}"
            )
        db.execute("""
            CREATE OR REPLACE VIEW given_stays AS
            SELECT patient_id, admitted_at, discharged_at, NULL::VARCHAR AS emergency FROM given_operations
        """)
        operation = identifier(columns["operations"]["operation_id"])
        if findings := [
            f"SELECT {operation} AS operation_id, {literal(own)} AS name, {identifier(own.lower())}::VARCHAR AS value "
            "FROM raw_operations"
            for own in file.mapping.operations.findings
        ]:
            db.execute(f"CREATE OR REPLACE VIEW given_findings AS {' UNION ALL '.join(findings)}")
        return []

    return Opened(raw, attach, notes)


def table_files(folder: Path) -> list[Path]:
    return sorted({with_its_shards(path) for path in folder.iterdir() if TABLE_FILE.fullmatch(path.name)})


def header_of(path: Path, expected: list[str]) -> list[str]:
    """In lower case. The expected names tell the reader which line is the header."""
    return column_names(path, Table(columns=dict.fromkeys(map(str.lower, expected), "VARCHAR")))


def _find(folder: Path, name: str, mapped: TableMapping, file: SourceFile) -> Path | None:
    there = ", ".join(path.name for path in table_files(folder)) or "no CSV or Parquet file"
    if mapped.file:
        if not (folder / mapped.file).exists() and folder / mapped.file not in table_files(folder):
            raise file.error((name, "file"), f"there is no {mapped.file}. Correct the name. The folder has: {there}")
        return folder / mapped.file
    found = [path for path in table_files(folder) if re.split(r"\.|[-_]?\*", path.name.lower())[0] == name]
    if len(found) > 1:
        raise file.error((name,), f"both {found[0].name} and {found[1].name} are there. Name one under `file`")
    if not found and name in file.mapping.model_fields_set:
        raise file.error((name,), f"there is no {name}.csv. Name the table under `file`. The folder has: {there}")
    if not found and name == "operations":
        raise PeriopError(
            f"{folder} has no operations.csv or operations.parquet. It has: {there}. Run `periop map` on the folder "
            f"to draft a {FILE} that names your own files."
        )
    return found[0] if found else None


def _own_names(
    name: str, given: Given, mapped: TableMapping, path: Path, header: list[str], file: SourceFile
) -> dict[str, str]:
    """The user's name for each of periop's columns that the file has."""
    for role, own in mapped.columns.items():
        if role not in given.columns:
            reason = (
                f"periop has no such column. Put its name first and yours second. It has: {', '.join(given.columns)}"
            )
            raise file.error((name, "columns", role), reason)
        _require_column(own, path, header, file, (name, "columns", role))
    own_names = {role: mapped.columns.get(role, role).lower() for role in given.columns}
    if missing := [role for role in given.required if own_names[role] not in header and role not in file.may_lack]:
        reason = f"{path.name} has no column {', '.join(missing)}. Give your own name under `columns`, as in "
        raise file.error((name, "columns"), f"{reason}`{missing[0]}: NAME`. It has: {', '.join(header)}")
    return {role: own for role, own in own_names.items() if own in header}


def _require_column(own: str, path: Path, header: list[str], file: SourceFile, place: tuple[str, ...]) -> None:
    if own.lower() not in header:
        raise file.error(place, f"{path.name} has no column {own}. Choose from: {', '.join(header)}")
