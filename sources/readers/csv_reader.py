"""Streaming a CSV file as typed rows, which PyArrow parses a block at a time."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as arrow_csv

from periop.sources.readers.cells import (
    BLANKS,
    BadCell,
    arrow_schema,
    as_held,
    column_positions,
    typed_rows,
    with_every_column,
)
from periop.sources.readers.csv_blocks import MAX_ROW_BYTES, Listener, blocks, line_of_row, lines_before
from periop.sources.readers.read_ahead import map_ahead
from periop.sources.schema import Table
from periop.warehouse import threads

HEADER_WITHIN_LINES = 20
PARSERS = 2  # parsing takes about twice as long as inflating, or as writing
SEPARATORS = ",;\t|"
SPACES_ONLY_LINE = re.compile(rb"^ +(?=\r?$)", re.MULTILINE)
RAGGED_ROW = re.compile(r"Row #(?P<row>\d+): Expected \d+ columns, got (?P<cells>\d+)")


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    line: int
    end: int  # the byte at which the rows begin


def read_csv(file: Path, table: Table, listener: Listener) -> Iterator[tuple[pa.Table, int]]:
    """Each block's typed rows, and how many blank rows were left out of it. `listener` is shown the file's bytes."""
    text = blocks(file, listener)
    first = next(text)
    header = _find_header(first, table)
    held = as_held(table, header.names)
    positions = column_positions(header.names, held, f"{file}, line {header.line}")

    def convert(numbered: tuple[int, memoryview]) -> tuple[pa.Table, int]:
        number, block = numbered
        try:
            raw = _parse(block, header, positions, held)
            rows = with_every_column(typed_rows(raw, held), table)
        except BadCell as bad:
            earlier = lines_before(file, number) if number else header.line
            raise bad.at(file, f"line {earlier + line_of_row(block, bad.row) + 1}") from None
        return rows, raw.num_rows - rows.num_rows

    numbered = enumerate(chain([first[header.end :]], text))
    return map_ahead(convert, ((number, block) for number, block in numbered if block), min(PARSERS, threads()))


def csv_header(file: Path, table: Table) -> list[str]:
    return _find_header(next(blocks(file)), table).names


def _find_header(block: memoryview, table: Table) -> Header:
    """The line and separator that give the most declared names. Spreadsheets add titles and use semicolons."""
    lines = bytes(block[: csv.field_size_limit()]).splitlines(keepends=True)[:HEADER_WITHIN_LINES]
    readings = (
        Header(
            names=next(csv.reader([line.decode("utf-8-sig", "replace")], delimiter=separator), []),
            separator=separator,
            line=number,
            end=sum(map(len, lines[:number])),
        )
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
    )
    return max(readings, key=lambda header: len({name.strip().lower() for name in header.names} & set(table.columns)))


def _parse(block: memoryview, header: Header, positions: list[int], table: Table) -> pa.Table:
    """The declared columns: typed if every cell is spelled as the source spells it, else as bytes to convert."""
    try:
        return _read(block, header, positions, arrow_schema(table).types)
    except pa.ArrowInvalid:
        return _parse_as_bytes(memoryview(SPACES_ONLY_LINE.sub(b"", block) or b"\n"), header, positions)


def _parse_as_bytes(block: memoryview, header: Header, positions: list[int]) -> pa.Table:
    try:
        return _read(block, header, positions, [pa.binary()] * len(positions))
    except pa.ArrowInvalid as error:
        # PyArrow's own message quotes the patient's row, so it is not passed on.
        ragged = RAGGED_ROW.search(str(error))
        if not ragged:
            raise BadCell(0, "from here on the text is not valid CSV. Download or export the file again") from None
        problem = (
            f"the row has {ragged['cells']} cells where the header has {len(header.names)}. If the file was cut "
            "short, download it again. Otherwise correct the row, and quote any cell that holds the separator"
        )
        raise BadCell(int(ragged["row"]) - 1, problem) from None


def _read(block: memoryview, header: Header, positions: list[int], types: list[pa.DataType]) -> pa.Table:
    names = [str(position) for position in range(len(header.names))]
    wanted = {names[position]: kind for position, kind in zip(positions, types, strict=True)}
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(block)),
        arrow_csv.ReadOptions(column_names=names, block_size=2 * MAX_ROW_BYTES, use_threads=False),
        arrow_csv.ParseOptions(delimiter=header.separator),
        arrow_csv.ConvertOptions(
            include_columns=list(wanted), column_types=wanted, null_values=BLANKS, strings_can_be_null=True
        ),
    )
