"""Streaming a Parquet file, made by any tool, as typed rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from periop.errors import PeriopError
from periop.sources.readers.cells import BadCell, as_held, column_positions, typed_rows, with_every_column
from periop.sources.schema import Table

BATCH_ROWS = 65_536


def read_parquet(file: Path, table: Table) -> Iterator[tuple[pa.Table, int]]:
    """Each batch's typed rows, and how many blank rows were left out of it."""
    rows_before = 0
    with _opened(file) as parquet:
        header = parquet.schema_arrow.names
        held = as_held(table, header)
        names = [header[position] for position in column_positions(header, held, str(file))]
        for batch in parquet.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
            try:
                rows = typed_rows(pa.table([_decoded(batch[name]) for name in names], names), held)
            except BadCell as bad:
                raise bad.at(file, f"row {rows_before + bad.row + 1}") from None
            yield with_every_column(rows, table), batch.num_rows - rows.num_rows
            rows_before += batch.num_rows


def _decoded(cells: pa.Array) -> pa.Array:
    """Another tool's dictionary can hold values that no row has."""
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells


def parquet_header(file: Path) -> list[str]:
    with _opened(file) as parquet:
        return parquet.schema_arrow.names


@contextmanager
def _opened(file: Path) -> Iterator[pq.ParquetFile]:
    with file.open("rb") as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
        except (pa.ArrowInvalid, OSError) as error:
            raise PeriopError(f"{file}: truncated, corrupt or not Parquet ({error}). Export it again.") from error
