"""Reading a MEDS dataset, and sorting its events into the tables that the mapping takes."""

from functools import cache
from pathlib import Path

import pyarrow as pa

from periop.errors import PeriopError
from periop.files import read_yaml
from periop.sources.concepts.lookups import create_table
from periop.sources.mapping.given import GIVEN, Opened, RawTable, select_given
from periop.sources.mapping.source_file import EventRoles, SourceFile
from periop.sources.mapping.vocabulary import loinc_concepts
from periop.sources.readers.any_file import column_names
from periop.sources.readers.dump import parts
from periop.sources.schema import ColumnType, Table
from periop.warehouse import Connection, identifier, run_sql

FOLDER = Path(__file__).parent
STANDARD: dict[str, ColumnType] = {"subject_id": "VARCHAR", "time": "TIMESTAMP", "code": "VARCHAR"}
OPTIONAL: dict[str, ColumnType] = {
    "numeric_value": "DOUBLE",
    "text_value": "VARCHAR",
    # No part of the standard, but meds_etl writes them.
    "unit": "VARCHAR",
    "end": "TIMESTAMP",
    "seq_num": "VARCHAR",
}


def is_dataset(folder: Path) -> bool:
    return (folder / "metadata").is_dir() and (folder / "data").is_dir()


def open_dataset(folder: Path, file: SourceFile) -> Opened:
    for name in ("operations", "measurements", "medications", "diagnoses"):
        if keys := sorted(getattr(file.mapping, name).model_fields_set - {"delay_hours"}):
            raise file.error((name, keys[0]), "a MEDS dataset has no such table. Name its codes under `events`")
    shards = parts(folder / "data") if (folder / "data").is_dir() else []
    if not shards:
        raise PeriopError(f"{folder} has no Parquet file under data/. Give the folder that holds data/ and metadata/.")
    raw = {f"events_{number}": RawTable(shard, _declared(shard)) for number, shard in enumerate(shards)}
    codes = folder / "metadata" / "codes.parquet"

    def attach(db: Connection) -> list[str]:
        blank = ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in OPTIONAL.items())
        every = " UNION ALL BY NAME ".join([*(f"FROM raw_{name}" for name in raw), f"SELECT {blank} WHERE false"])
        # The converters from OMOP move a bare date to 23:59:59. As an operation's start, that would show the whole day.
        as_date = "if(time::TIME = TIME '23:59:59', date_trunc('day', time), time)"
        db.execute(f"CREATE VIEW meds_events AS SELECT * REPLACE ({as_date} AS time) FROM ({every})")
        roles = _conventions() | file.mapping.events.model_dump(exclude_unset=True)
        create_table(db, "role_patterns", [{"role": role, "pattern": p} for role in roles for p in roles[role]])
        create_table(
            db, "loinc_concepts", [{"parent": f"LOINC/{c}", "concept": n} for c, n in loinc_concepts().items()]
        )
        _create_meanings(db, codes)
        for name in GIVEN:
            select_given(db, name, {}, "")
        named = {
            kind: [name.lower() for name in getattr(file.mapping, kind)] or [""] for kind in ("procedures", "drugs")
        }
        run_sql(db, FOLDER / "sort_events.sql", **named)
        return _notes(db, file)

    return Opened(raw, attach, other_files=[codes] * codes.is_file())


def _declared(shard: Path) -> Table:
    header = column_names(shard, Table(columns=STANDARD))
    if missing := [name for name in STANDARD if name not in header]:
        raise PeriopError(f"{shard} has no column {missing[0]}, which MEDS requires. Convert the data to MEDS 0.4.")
    present = {name: kind for name, kind in OPTIONAL.items() if name in header}
    return Table(columns=STANDARD | present, filled=("subject_id", "code"))


def _create_meanings(db: Connection, codes: Path) -> None:
    """Its column of lists is beyond the reader of raw tables."""
    import pyarrow.parquet as pq

    schema = pa.schema({"code": pa.string(), "description": pa.string(), "parent_codes": pa.list_(pa.string())})
    try:
        rows = pq.ParquetFile(codes).read(schema.names).to_pylist() if codes.is_file() else []
        create_table(db, "code_meanings", rows, schema)
    except pa.ArrowException as error:
        raise PeriopError(f"{codes} is not a MEDS table of codes ({error}). Export it again.") from None


def _notes(db: Connection, file: SourceFile) -> list[str]:
    found = dict(db.execute("SELECT role, count(*) FROM code_roles GROUP BY ALL").fetchall())
    for role in file.mapping.events.model_fields_set:
        if getattr(file.mapping.events, role) and role not in found:
            raise file.error(("events", role), "no code of the dataset matches. Correct it: * stands for any text")
    kinds = db.execute("FROM passed_over ORDER BY events DESC, kind LIMIT 12").fetchall()
    commonest = ", ".join(f"{kind} ({events:,})" for kind, events in kinds)
    for role in ("admission", "operation"):
        if role not in found:
            reason = f"no code of the dataset is known as an {role}. Name them, as in `{role}: [PREFIX/*]`"
            raise file.error(("events", role), f"{reason}. The commonest kinds of code that have no role: {commonest}")
    notes = [f"No code is known as `{role}`." for role in EventRoles.model_fields if role not in {*found, "discharge"}]
    return notes + [f"These kinds of event are not read: {commonest}."] * bool(kinds)


@cache
def _conventions() -> dict[str, list[str]]:
    return read_yaml(FOLDER / "conventions.yaml")
