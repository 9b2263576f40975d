"""Giving a column its declared type, from text or from whatever type another tool chose, without changing a value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from periop.errors import PeriopError
from periop.sources.readers.bad_rows import Problem
from periop.sources.readers.notation import (
    DAY_FIRST,
    ISO,
    MAY_BE_THOUSANDS,
    MONTH_FIRST,
    YEAR_LAST,
    Notation,
    with_decimal_points,
    year_last_times,
)
from periop.sources.schema import ColumnType, Table

# A large table's text has few spellings. Held as a dictionary, each is checked once and is written as it is held.
SPELLINGS = pa.dictionary(pa.int32(), pa.string())
ARROW_TYPES: dict[ColumnType, pa.DataType] = {
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "TIMESTAMP": pa.timestamp("us"),
    "VARCHAR": SPELLINGS,
}
# How R and databases write a missing value, and the words that pandas reads as one. MIMIC-IV holds "None" and "N/A"
# as text, so a copy that has been through pandas would otherwise give other rows.
BLANKS = ["", "NA", "NULL", "\\N", "NaN", "nan", "None", "N/A", "n/a", "null"]
TRUTH_VALUES = {"no": 0, "false": 0, "f": 0, "0": 0, "yes": 1, "true": 1, "t": 1, "1": 1}
MAX_CELL_BYTES = 10_000
UTC_NAMES = ("UTC", "Etc/UTC", "GMT", "Z", "+00:00")

NOT_A_NUMBER = Problem(
    "is not a number. Write numbers like 1234.5, with no grouping or unit. A decimal comma is read only if the file "
    "uses it throughout, and has semicolons or tabs between its cells"
)
NOT_A_COMMA = Problem("has a point, where the file's other numbers have a decimal comma. Write it like 1234,5")
DECIMAL_OR_THOUSANDS = Problem(
    "may have a decimal mark or a thousands mark, and no other number in the file settles which. Save the file with "
    "commas between its cells, and numbers like 1234.5",
    spreads=True,
)
NOT_WHOLE = Problem("is not a whole number. Correct it, or export the column again as integers")
ROUNDED = Problem("has been through a short float, so it may be rounded. Export the column again as integers")
NOT_A_TIME = Problem(
    "is not a date and time, or not in the order of the rest of its column. Write it year first with no time zone, "
    "like 2150-03-31 14:05:00"
)
DAY_OR_MONTH = Problem(
    "may have the day or the month first, and its column does not settle which: it has no day over 12, or has both "
    "orders. Write it year first, like 2150-03-31 14:05:00",
    spreads=True,
)
NOT_A_DATE = Problem(
    "should be a date but has a time of day, so a tool has shifted it between time zones. Export it unshifted",
    spreads=True,
)
NOT_A_CODE = Problem("is not an ICD code as the source writes them: 3 to 7 characters, no dot. Correct it")
LOST_ZEROS = (
    "A tool that takes codes for numbers drops their leading zeros (0066 becomes 66). Export the column as text"
)
BLANK = Problem("the cell is blank, which this one never is. Fill it in or remove the row")


class BadCell(NamedTuple):
    """It keeps its row from being staged. The reader knows where in the file that row came from."""

    row: int
    column: str
    shown: str
    problem: Problem


class Refused(Exception):
    """The cells of one column that break one rule, as they are shown, by row."""

    def __init__(self, cells: dict[int, str], problem: Problem, column: str = "") -> None:
        self.cells, self.problem, self.column = cells, problem, column


def arrow_schema(table: Table) -> pa.Schema:
    kinds = {name: ARROW_TYPES[kind] for name, kind in table.columns.items()}
    return pa.schema(kinds | dict.fromkeys(table.varied, pa.string()))


def column_positions(header: Sequence[str], table: Table, where: str) -> list[int]:
    """Where each declared column stands in a file, whatever the order and letter case."""
    names = [name.strip().lower() for name in header]
    if missing := [name for name in table.columns if name not in names]:
        raise PeriopError(
            f"{where}: missing column{'s' * (len(missing) > 1)} {', '.join(missing)}. Use the table as PhysioNet "
            "ships it, or export it again with every column under its original name."
        )
    if repeated := [name for name in table.columns if names.count(name) > 1]:
        raise PeriopError(f"{where}: more than one column is named {repeated[0]}. Remove or rename the extra one.")
    return [names.index(name) for name in table.columns]


def typed_rows(raw: pa.Table, notation: Notation) -> tuple[pa.Table, list[BadCell]]:
    """`raw`, whose columns are the declared ones in order, typed. Blank rows are left out, and so are the bad ones."""
    bad: list[BadCell] = []
    while True:
        try:
            return _typed_table(raw, notation), sorted(bad)
        except Refused as refused:
            numbers = np.delete(np.arange(len(raw) + len(bad)), [cell.row for cell in bad])
            bad += (
                BadCell(int(numbers[row]), refused.column, shown, refused.problem)
                for row, shown in refused.cells.items()
            )
            raw = raw.take(np.delete(np.arange(len(raw)), list(refused.cells)))


def _typed_table(raw: pa.Table, notation: Notation) -> pa.Table:
    table, columns = notation.table, {}
    for field, chunks in zip(arrow_schema(table), raw.columns, strict=True):
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        try:
            columns[field.name] = _typed_column(cells, field.name, field.type, notation)
        except Refused as refused:
            raise Refused(refused.cells, refused.problem, field.name) from None
    return _without_blank_rows(pa.table(columns), table)


def _without_blank_rows(rows: pa.Table, table: Table) -> pa.Table:
    gaps = [name for name in table.filled if rows[name].null_count]
    if not gaps:
        return rows
    used = pa.repeat(False, rows.num_rows)
    for cells in rows.columns:
        used = pc.or_(used, cells.is_valid())
    for name in gaps:
        if blank := pc.indices_nonzero(pc.and_(used, rows[name].is_null())).to_pylist():
            raise Refused(dict.fromkeys(blank, ""), BLANK, name)
    return rows.filter(used)


def _typed_column(cells: pa.Array, name: str, wanted: pa.DataType, notation: Notation) -> pa.Array:
    if cells.null_count == len(cells):
        return pa.nulls(len(cells), wanted)
    if cells.type != SPELLINGS:
        return _typed_values(cells, name, notation).cast(wanted)
    try:
        spellings = _typed_values(cells.dictionary, name, notation)
    except Refused:  # again row by row, to learn which rows, if any are left, have those spellings
        return _typed_values(cells.dictionary_decode(), name, notation).cast(wanted)
    if spellings.equals(cells.dictionary):
        return cells
    return spellings.dictionary_encode().take(cells.indices)


def _typed_values(cells: pa.Array, name: str, notation: Notation) -> pa.Array:
    table = notation.table
    if name in table.codes:
        return _codes(cells)
    if name in table.flags:
        return _flags(cells, table.flags[name])
    match table.columns[name]:
        case "BIGINT":
            typed = _integers(cells, notation.decimal_mark)
        case "DOUBLE":
            typed = _numbers(cells, notation.decimal_mark)
        case "TIMESTAMP":
            typed = _times(cells, name, notation)
        case "VARCHAR":  # an age or a charted value may be a number
            typed = _text_with_commas(_text(cells)) if notation.decimal_mark == "," else _text(cells)
    if name in table.widths:
        typed = pc.utf8_lpad(typed, table.widths[name], "0")
    if name in table.dates:
        _refuse(pc.not_equal(typed, pc.floor_temporal(typed, unit="day")), typed, NOT_A_DATE)
    if pattern := table.patterns.get(name):
        _require_match(
            typed.cast(pa.string()), pattern, Problem(f"does not match the source's spelling, {pattern}. Correct it")
        )
    return typed


def _text(cells: pa.Array) -> pa.Array:
    text = _cast(cells, pa.string(), Problem("is not UTF-8 text. Save the file as UTF-8"))
    too_long = pc.greater(pc.binary_length(text), MAX_CELL_BYTES)
    _refuse(too_long, text, Problem(f"is over the limit of {MAX_CELL_BYTES:,} bytes. Shorten it"))
    trimmed = pc.utf8_trim_whitespace(pc.replace_substring(text, "\N{NO-BREAK SPACE}", " "))
    return pc.if_else(pc.is_in(trimmed, pa.array(BLANKS)), None, trimmed)


def _codes(cells: pa.Array) -> pa.Array:
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type):
        _refuse(cells.is_valid(), cells, Problem(f"is stored as a number. {LOST_ZEROS}", spreads=True))
    codes = pc.ascii_upper(_text(cells))
    _refuse(pc.match_substring_regex(codes, r"^\d\d?$"), codes, Problem(f"is too short. {LOST_ZEROS}", spreads=True))
    _require_match(codes, "[0-9A-Z]{3,7}", NOT_A_CODE)
    return codes


def _flags(cells: pa.Array, spelling: tuple[str, str]) -> pa.Array:
    """DuckDB and others take "No" and "Yes" for booleans. They get the source's words back."""
    text = _text(cells)
    known = pc.index_in(pc.ascii_lower(text), pa.array(list(TRUTH_VALUES)))
    _refuse(
        pc.and_(text.is_valid(), known.is_null()), text, Problem(f"is neither {' nor '.join(spelling)}. Correct it")
    )
    return pa.array([spelling[truth] for truth in TRUTH_VALUES.values()]).take(known)


def _numbers(cells: pa.Array, mark: str | None) -> pa.Array:
    # By way of text, a decimal or a 32-bit float becomes the double that its digits name: 1.1, not 1.10000002.
    exact = cells.type == pa.float64() or pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type)
    numbers = _cast(cells if exact else _digits(_text(cells), mark), pa.float64(), NOT_A_NUMBER)
    finite = pc.is_finite(numbers)
    if not finite.false_count:
        return numbers
    _refuse(pc.is_inf(numbers), cells, NOT_A_NUMBER)
    return pc.if_else(finite, numbers, None)


def _text_with_commas(text: pa.Array) -> pa.Array:
    """Among decimal commas, 1.250 may be over a thousand."""
    doubtful = pc.match_substring_regex(text, MAY_BE_THOUSANDS)
    pointed = with_decimal_points(text)
    if pc.and_not(pc.not_equal(pointed, text), doubtful).true_count:
        _refuse(pc.and_(doubtful, pc.match_substring(text, ".")), text, NOT_A_COMMA)
    return pointed


def _digits(text: pa.Array, mark: str | None) -> pa.Array:
    if mark is None:
        _refuse(pc.match_substring_regex(text, r"\d[.,]\d"), text, DECIMAL_OR_THOUSANDS)
    if mark != ",":
        return text
    _refuse(pc.match_substring(text, "."), text, NOT_A_COMMA)
    return with_decimal_points(text)


def _integers(cells: pa.Array, mark: str | None) -> pa.Array:
    if pa.types.is_integer(cells.type):
        return _cast(cells, pa.int64(), NOT_WHOLE)
    # pandas writes ids as floats once a column has a gap. That is harmless while the float holds every digit.
    numbers = _numbers(cells, mark)
    _refuse(pc.greater_equal(pc.abs(numbers), 2.0**24 if cells.type == pa.float32() else 2.0**53), cells, ROUNDED)
    if pa.types.is_binary(cells.type):
        # 2.00E+07 is what Excel shows, and saves, in a narrow column.
        _refuse(pc.match_substring_regex(cells, r"E\+(0[5-9]|[1-9])"), cells, ROUNDED)
    return _cast(numbers, pa.int64(), NOT_WHOLE)


def _times(cells: pa.Array, name: str, notation: Notation) -> pa.Array:
    """The sources' clocks have no zone. Tools that insist on one label them UTC, which changes no digit."""
    if pa.types.is_timestamp(cells.type) and cells.type.tz not in (None, *UTC_NAMES):
        zoned = f"is in time zone {cells.type.tz}, so the original clock time is unknown. Export it without a zone"
        _refuse(cells.is_valid(), cells, Problem(zoned))
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.cast(pa.timestamp("us"), safe=False)
    text = pc.replace_substring_regex(_text(cells), r"(:\d\d(?:\.\d{1,6})?)\d* ?(?:Z|UTC|\+00(?::?00)?)?$", r"\1")
    if not pc.match_substring_regex(text, YEAR_LAST).true_count or ISO in (orders := notation.date_orders[name]):
        return _cast(pc.replace_substring(text, "/", "-"), pa.timestamp("us"), NOT_A_TIME, shown=text)
    times = year_last_times(text, min(orders, default=DAY_FIRST))
    if len(orders) != 1:
        other = year_last_times(text, MONTH_FIRST)
        _refuse(pc.coalesce(pc.not_equal(times, other), pc.xor(times.is_valid(), other.is_valid())), text, DAY_OR_MONTH)
    _refuse(pc.and_(text.is_valid(), times.is_null()), text, NOT_A_TIME)
    return times


def _cast(cells: pa.Array, to: pa.DataType, problem: Problem, shown: pa.Array | None = None) -> pa.Array:
    try:
        return cells.cast(to)
    except pa.ArrowNotImplementedError as error:
        wrong_type = Problem(f"has the type {cells.type}. Export it as plain text, numbers or times", spreads=True)
        raise Refused(dict.fromkeys(range(len(cells)), ""), wrong_type) from error
    except pa.ArrowInvalid as error:
        raise Refused({row: _shown((shown or cells)[row]) for row in _uncastable(cells, to)}, problem) from error


def _uncastable(cells: pa.Array, to: pa.DataType, first: int = 0) -> list[int]:
    """PyArrow does not say which cells failed, so the column is halved until they stand alone."""
    try:
        cells.cast(to)
    except pa.ArrowInvalid:
        half = len(cells) // 2
        return _uncastable(cells[:half], to, first) + _uncastable(cells[half:], to, first + half) if half else [first]
    return []


def _require_match(text: pa.Array, pattern: str, problem: Problem) -> None:
    _refuse(pc.invert(pc.match_substring_regex(text, f"^(?:{pattern})$")), text, problem)


def _refuse(wrong: pa.Array, cells: pa.Array, problem: Problem) -> None:
    if wrong.true_count:
        raise Refused({row: _shown(cells[row]) for row in pc.indices_nonzero(wrong).to_pylist()}, problem)


def _shown(cell: pa.Scalar) -> str:
    value = cell.as_py()
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")
