"""A source's raw tables from a few rows of text."""

from contextlib import contextmanager

import polars as pl

from periop.sources.schema import tables
from periop.warehouse import connect, identifier
from tests.tables import table


def load_raw(db, source, **given):
    """Create every declared table of `source`. Columns left out are null, and tables left out are empty."""
    declared = tables(source)
    assert set(given) <= set(declared), f"not tables of {source}: {set(given) - set(declared)}"
    for name, schema in declared.items():
        columns = ", ".join(f"{identifier(column)} {type_}" for column, type_ in schema.columns.items())
        db.execute(f"CREATE OR REPLACE TABLE {identifier(name)} ({columns})")
    for name, rows in given.items():
        if isinstance(rows, str):
            header = next(line for line in rows.splitlines() if line.strip()).split("#")[0]
            rows = table(rows, **{column.strip(): pl.String for column in header.split("|")})
        db.register("given_rows", rows)
        db.execute(f"INSERT INTO {identifier(name)} BY NAME FROM given_rows")
        db.unregister("given_rows")


@contextmanager
def raw(source, **given):
    """`with raw("mimic", patients="subject_id | gender \\n 1 | F") as db:`. A table is text or a Polars frame."""
    with connect() as db:
        load_raw(db, source, **given)
        yield db
