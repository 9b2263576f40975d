"""Reading a table whichever way it is stored: CSV, gzipped CSV, Parquet, or a folder of Parquet parts."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from periop.sources.readers.cells import SPELLINGS, arrow_schema
from periop.sources.readers.csv_reader import csv_header, read_csv
from periop.sources.readers.dump import parts
from periop.sources.readers.optional_columns import with_blanks, without
from periop.sources.readers.parquet_reader import parquet_header, read_parquet
from periop.sources.readers.receipts import Contents, content_hash, reading
from periop.sources.schema import Table


def read_batches(raw: Path, table: Table, contents: Contents) -> Iterator[pa.Table]:
    """The table's typed rows. Notes the hash and the blank rows in `contents` on the way."""
    digest = hashlib.sha256()
    contents.absent_columns = sorted({*table.optional} - {*column_names(raw, table)}) if table.optional else []
    held = without(table, contents.absent_columns)
    for file in parts(raw):
        with reading(file):
            batches = read_parquet(file, held) if _is_parquet(raw) else read_csv(file, held, digest.update)
            for rows, blank_rows in batches:
                contents.blank_rows += blank_rows
                yield with_blanks(rows, table)
    contents.sha256 = content_hash(parts(raw)) if _is_parquet(raw) else digest.hexdigest()


def read_table(raw: Path, table: Table) -> pa.Table:
    """A table small enough to hold in memory, with its text as plain strings."""
    schema = arrow_schema(table)
    rows = pa.concat_tables([schema.empty_table(), *read_batches(raw, table, Contents())])
    return rows.cast(pa.schema(field.with_type(pa.string()) if field.type == SPELLINGS else field for field in schema))


def column_names(raw: Path, table: Table) -> list[str]:
    """Every name in the header, in lower case. The names in `table` tell which line of a CSV file that is."""
    file = parts(raw)[0]
    with reading(file):
        return [
            name.strip().lower() for name in (parquet_header(file) if _is_parquet(raw) else csv_header(file, table))
        ]


def _is_parquet(raw: Path) -> bool:
    return raw.suffix.lower() in (".parquet", ".pq")
