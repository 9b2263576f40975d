"""Streaming a Parquet file, made by any tool, as typed rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from periop.errors import PeriopError
from periop.sources.readers.archive import opened
from periop.sources.readers.bad_rows import BadRow
from periop.sources.readers.cells import column_positions, typed_rows
from periop.sources.readers.notation import Notation
from periop.sources.schema import Table

BATCH_ROWS = 65_536


def read_parquet(file: Path, notation: Notation) -> Iterator[tuple[pa.Table, int, list[BadRow]]]:
    """Each batch's typed rows, its count of blank rows, and its bad rows."""
    earlier = 0
    for raw in untyped_parquet(file, notation.table):
        rows, bad = typed_rows(raw, notation)
        placed = [BadRow(str(file), f"row {earlier + cell.row + 1}", *cell[1:]) for cell in bad]
        yield rows, len(raw) - len(rows) - len(bad), placed
        earlier += len(raw)


def untyped_parquet(file: Path, table: Table) -> Iterator[pa.Table]:
    with _opened(file) as parquet:
        header = parquet.schema_arrow.names
        names = [header[position] for position in column_positions(header, table, str(file))]
        for batch in parquet.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
            yield pa.table([_decoded(batch[name]) for name in names], names)


def _decoded(cells: pa.Array) -> pa.Array:
    """Another tool's dictionary can hold values that no row has."""
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells


def parquet_header(file: Path) -> list[str]:
    with _opened(file) as parquet:
        return parquet.schema_arrow.names


@contextmanager
def _opened(file: Path) -> Iterator[pq.ParquetFile]:
    with opened(file) as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
        except (pa.ArrowInvalid, OSError) as error:
            raise PeriopError(f"{file}: truncated, corrupt or not Parquet ({error}). Export it again.") from error
