"""Streaming a CSV file, gzipped or not, as typed rows: ISA-L inflates it and PyArrow parses it, a block at a time.

Blocks are cut here, not by PyArrow, so that a block with unusual spellings is parsed again on its own and a fault
is traced to its line.
"""

import csv
import hashlib
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from isal import igzip, isal_zlib

from periop.errors import PeriopError
from periop.sources.readers.cells import ARROW_TYPES, BLANKS, BadCell, column_positions, typed_rows
from periop.sources.schema import Table

if TYPE_CHECKING:
    from hashlib import _Hash as Digest

MAX_ROW_BYTES = 4 << 20  # also the size of a block
HEADER_WITHIN_LINES = 20
SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    positions: dict[str, int]
    header_line: int
    header_bytes: int


class HashedFile(io.FileIO):
    """Feeds what is read to a digest, which spares a second pass over the file."""

    def __init__(self, file: Path, digest: "Digest") -> None:
        super().__init__(file)
        self.digest = digest

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        size = super().readinto(buffer) or 0
        self.digest.update(memoryview(buffer)[:size])
        return size


def read_csv(file: Path, table: Table, digest: "Digest") -> Iterator[tuple[pa.Table, int]]:
    """Each block's typed rows, and how many blank rows were left out of it."""
    layout = None
    for number, block in enumerate(_blocks(file, digest)):
        title_lines = 0
        if layout is None:
            layout = _find_header(file, bytes(block), table)
            block, title_lines = block[layout.header_bytes :], layout.header_line
        if not block:
            continue
        try:
            raw = _parse(block, layout, table)
            rows = typed_rows(raw, table)
        except BadCell as bad:
            within = next(islice(_first_lines(bytes(block)), bad.row, None), 0)
            raise bad.at(file, f"line {_lines_before(file, number) + title_lines + within + 1}") from None
        yield rows, raw.num_rows - rows.num_rows
    if layout is None:
        raise PeriopError(f"{file} is empty. Download it again.")


def _blocks(file: Path, digest: "Digest") -> Iterator[memoryview]:
    """The file's text in pieces that end where a row does."""
    number, rest = 0, b""
    try:
        with io.BufferedReader(HashedFile(file, digest)) as raw:
            stream = igzip.IGzipFile(fileobj=raw) if file.suffix.lower() == ".gz" else raw
            while text := rest + stream.read(MAX_ROW_BYTES - len(rest)):
                end = _end_of_last_row(text, at_end=len(text) < MAX_ROW_BYTES)
                if not end:
                    raise _endless_row(file, number, text)
                yield memoryview(text)[:end]
                number, rest = number + 1, text[end:]
    except EOFError as error:
        raise PeriopError(
            f"{file}: the gzip stream is truncated: it ends early, at byte {file.stat().st_size:,}. "
            "The download or copy was cut short. Download the file again."
        ) from error
    except (igzip.BadGzipFile, isal_zlib.error) as error:
        raise PeriopError(
            f"{file}: corrupt, or not gzip ({error}). Download it again, or drop .gz from its name if it is unzipped."
        ) from error


def _end_of_last_row(text: bytes, at_end: bool) -> int:
    """Just past the last line break that is outside quotes, or 0 if there is none."""
    newline = b"\n" if b"\n" in text else b"\r"
    end = len(text) if at_end else text.rfind(newline) + 1
    quotes = np.count_nonzero(np.frombuffer(text, np.uint8, end) == ord('"'))
    while quotes % 2:
        start = text.rfind(newline, 0, end - 1) + 1
        quotes, end = quotes - text.count(b'"', start, end), start
    return end


def _endless_row(file: Path, block: int, text: bytes) -> PeriopError:
    where = f"{file}, line {_lines_before(file, block) + 1}"
    if b"\0" in text:
        return _not_text(file)
    if text.splitlines()[0].count(b'"') % 2:
        return PeriopError(
            f'{where}: a quote (") is never closed. If the file was cut short, download it again. Otherwise put the '
            "cell in quotes and double the quotes inside it."
        )
    return PeriopError(f"{where}: the row is over the limit of {MAX_ROW_BYTES >> 20} MiB. Check that it is this table.")


def _not_text(file: Path) -> PeriopError:
    return PeriopError(f"{file} is not UTF-8 text. Save it as CSV in UTF-8, or add .gz to its name if it is gzipped.")


def _find_header(file: Path, block: bytes, table: Table) -> Layout:
    """The line and separator that give the most declared names. Spreadsheets add titles and use semicolons."""
    lines = block[: csv.field_size_limit()].splitlines(keepends=True)[:HEADER_WITHIN_LINES]
    if b"\0" in lines[0]:
        raise _not_text(file)
    readings = [
        (number, separator, next(csv.reader([line.decode("utf-8-sig", "replace")], delimiter=separator), []))
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
    ]
    number, separator, names = max(readings, key=lambda r: len({n.strip().lower() for n in r[2]} & set(table.columns)))
    positions = column_positions(names, table, f"{file}, line {number}")
    return Layout(separator, len(names), positions, number, sum(map(len, lines[:number])))


def _parse(block: memoryview, layout: Layout, table: Table) -> pa.Table:
    """The declared columns: typed if every cell is spelled as the source spells it, else as bytes to convert."""
    try:
        return _read(block, layout, [ARROW_TYPES[kind] for kind in table.columns.values()])
    except pa.ArrowInvalid:
        pass
    ragged = []

    def note_ragged(row: arrow_csv.InvalidRow) -> str:
        ragged.append(row)
        return "error"

    try:
        return _read(block, layout, [pa.binary()] * len(table.columns), note_ragged)
    except pa.ArrowInvalid as error:
        if not ragged:
            raise BadCell(0, f"from here on the text cannot be parsed as CSV ({error}). Download it again") from error
        problem = (
            f"the row has {ragged[0].actual_columns} cells where the header has {layout.width}. If the file was cut "
            "short, download it again. Otherwise correct the row, and quote any cell that holds the separator"
        )
        raise BadCell(ragged[0].number - 1, problem) from error


def _read(block: memoryview, layout: Layout, types: list[pa.DataType], on_ragged: Callable | None = None) -> pa.Table:
    wanted = [str(position) for position in layout.positions.values()]
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(block)),
        arrow_csv.ReadOptions(
            column_names=[str(position) for position in range(layout.width)],
            block_size=2 * MAX_ROW_BYTES,
            use_threads=False,
        ),
        arrow_csv.ParseOptions(delimiter=layout.separator, invalid_row_handler=on_ragged),
        arrow_csv.ConvertOptions(
            include_columns=wanted, column_types=dict(zip(wanted, types, strict=True)), null_values=BLANKS
        ),
    )


def _lines_before(file: Path, block: int) -> int:
    """Reads the file again, as counting lines on the way would slow every good file."""
    earlier = islice(_blocks(file, hashlib.sha256()), block)
    return sum(text.count(b"\n") or text.count(b"\r") for text in map(bytes, earlier))


def _first_lines(block: bytes) -> Iterator[int]:
    """The line on which each row starts, from 0. Empty lines are no rows, and a quoted cell may span lines."""
    quoted = False
    for number, line in enumerate(block.splitlines()):
        if line and not quoted:
            yield number
        quoted ^= bool(line.count(b'"') % 2)
