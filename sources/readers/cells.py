"""Giving a column its declared type, from text or from whatever type another tool chose, without changing a value."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from periop.errors import PeriopError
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

NOT_A_NUMBER = "is not a number. Write numbers like 1234.5: a decimal point, no decimal comma, grouping or unit"
NOT_WHOLE = "is not a whole number. Correct it, or export the column again as integers"
ROUNDED = "has been through a short float, so it may be rounded. Export the column again as integers"
NOT_A_TIME = (
    "is not a date and time as the source writes them. Write it year first with no time zone, like "
    "2150-03-31 14:05:00, since day and month cannot be told apart otherwise"
)
NOT_A_DATE = "should be a date but has a time of day, so a tool has shifted it between time zones. Export it unshifted"
NOT_A_CODE = (
    "is not an ICD code as the source writes them: 3 to 7 characters, no dot. A tool that takes codes for numbers "
    "drops their leading zeros (0066 becomes 66). Export the column again as text"
)


class BadCell(Exception):
    """A cell that cannot be staged. The reader, which knows where the row came from, reports it."""

    def __init__(self, row: int, problem: str, column: str | None = None) -> None:
        self.row, self.problem, self.column = row, problem, column

    def at(self, file: Path, place: str) -> PeriopError:
        column = f", column {self.column}" if self.column else ""
        return PeriopError(f"{file}, {place}{column}: {self.problem}.")


def arrow_schema(table: Table) -> pa.Schema:
    kinds = {name: ARROW_TYPES[kind] for name, kind in table.columns.items()}
    return pa.schema(kinds | dict.fromkeys(table.varied, pa.string()))


def as_held(table: Table, header: Sequence[str]) -> Table:
    """The table without the optional columns that a file lacks."""
    absent = {*table.optional} - {name.strip().lower() for name in header}
    return table.model_copy(update={"columns": {n: kind for n, kind in table.columns.items() if n not in absent}})


def with_every_column(rows: pa.Table, table: Table) -> pa.Table:
    schema, held = arrow_schema(table), rows.column_names
    return pa.table({f.name: rows[f.name] if f.name in held else pa.nulls(len(rows), f.type) for f in schema})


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


def typed_rows(raw: pa.Table, table: Table) -> pa.Table:
    """`raw`, whose columns are the declared ones in order, typed and checked. Wholly blank rows are left out."""
    columns = {}
    for field, chunks in zip(arrow_schema(table), raw.columns, strict=True):
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        try:
            columns[field.name] = _typed_column(cells, field.name, field.type, table)
        except BadCell as bad:
            raise BadCell(bad.row, bad.problem, field.name) from None
    return _without_blank_rows(pa.table(columns), table)


def _without_blank_rows(rows: pa.Table, table: Table) -> pa.Table:
    gaps = [name for name in table.filled if rows[name].null_count]
    if not gaps:
        return rows
    used = pa.repeat(False, rows.num_rows)
    for cells in rows.columns:
        used = pc.or_(used, cells.is_valid())
    for name in gaps:
        if (row := pc.index(pc.and_(used, rows[name].is_null()), True).as_py()) >= 0:
            raise BadCell(row, "the cell is blank, which this one never is. Fill it in or remove the row", name)
    return rows.filter(used)


def _typed_column(cells: pa.Array, name: str, wanted: pa.DataType, table: Table) -> pa.Array:
    if cells.null_count == len(cells):
        return pa.nulls(len(cells), wanted)
    if cells.type != SPELLINGS:
        return _typed_values(cells, name, table).cast(wanted)
    try:
        spellings = _typed_values(cells.dictionary, name, table)
    except BadCell as bad:
        raise BadCell(pc.index(cells.indices, bad.row).as_py(), bad.problem) from None
    if spellings.equals(cells.dictionary):
        return cells
    return spellings.dictionary_encode().take(cells.indices)


def _typed_values(cells: pa.Array, name: str, table: Table) -> pa.Array:
    kind = table.columns[name]
    if name in table.codes:
        return _codes(cells)
    if name in table.flags:
        return _flags(cells, table.flags[name])
    typed = {"BIGINT": _integers, "DOUBLE": _numbers, "TIMESTAMP": _times, "VARCHAR": _text}[kind](cells)
    if name in table.dates:
        _refuse(pc.not_equal(typed, pc.floor_temporal(typed, unit="day")), typed, NOT_A_DATE)
    if pattern := table.patterns.get(name):
        _require_match(typed.cast(pa.string()), pattern, f"does not match the source's spelling, {pattern}. Correct it")
    return typed


def _text(cells: pa.Array) -> pa.Array:
    text = _cast(cells, pa.string(), "is not UTF-8 text. Save the file as UTF-8")
    too_long = pc.greater(pc.binary_length(text), MAX_CELL_BYTES)
    _refuse(too_long, text, f"is over the limit of {MAX_CELL_BYTES:,} bytes. Shorten it")
    trimmed = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(trimmed, pa.array(BLANKS)), None, trimmed)


def _codes(cells: pa.Array) -> pa.Array:
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type):
        _refuse(cells.is_valid(), cells, f"is stored as a number, so it {NOT_A_CODE}")
    codes = pc.ascii_upper(_text(cells))
    _require_match(codes, "[0-9A-Z]{3,7}", NOT_A_CODE)
    return codes


def _flags(cells: pa.Array, spelling: tuple[str, str]) -> pa.Array:
    """DuckDB and others take "No" and "Yes" for booleans. They get the source's words back."""
    text = _text(cells)
    known = pc.index_in(pc.ascii_lower(text), pa.array(list(TRUTH_VALUES)))
    _refuse(pc.and_(text.is_valid(), known.is_null()), text, f"is neither {' nor '.join(spelling)}. Correct it")
    return pa.array([spelling[truth] for truth in TRUTH_VALUES.values()]).take(known)


def _numbers(cells: pa.Array) -> pa.Array:
    # By way of text, a decimal or a 32-bit float becomes the double that its digits name: 1.1, not 1.10000002.
    exact = cells.type == pa.float64() or pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type)
    numbers = _cast(cells if exact else _text(cells), pa.float64(), NOT_A_NUMBER)
    finite = pc.is_finite(numbers)
    if not finite.false_count:
        return numbers
    _refuse(pc.is_inf(numbers), cells, NOT_A_NUMBER)
    return pc.if_else(finite, numbers, None)


def _integers(cells: pa.Array) -> pa.Array:
    if pa.types.is_integer(cells.type):
        return _cast(cells, pa.int64(), NOT_WHOLE)
    # pandas writes ids as floats once a column has a gap. That is harmless while the float holds every digit.
    numbers = _numbers(cells)
    _refuse(pc.greater_equal(pc.abs(numbers), 2.0**24 if cells.type == pa.float32() else 2.0**53), cells, ROUNDED)
    if pa.types.is_binary(cells.type):
        # 2.00E+07 is what Excel shows, and saves, in a narrow column.
        _refuse(pc.match_substring_regex(cells, r"E\+(0[5-9]|[1-9])"), cells, ROUNDED)
    return _cast(numbers, pa.int64(), NOT_WHOLE)


def _times(cells: pa.Array) -> pa.Array:
    """The sources' clocks have no zone. Tools that insist on one label them UTC, which changes no digit."""
    if pa.types.is_timestamp(cells.type) and cells.type.tz not in (None, *UTC_NAMES):
        zoned = f"is in time zone {cells.type.tz}, so the original clock time is unknown. Export it without a zone"
        _refuse(cells.is_valid(), cells, zoned)
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.cast(pa.timestamp("us"), safe=False)
    text = pc.replace_substring_regex(_text(cells), r"(:\d\d(?:\.\d{1,6})?)\d* ?(?:Z|UTC|\+00(?::?00)?)?$", r"\1")
    return _cast(text, pa.timestamp("us"), NOT_A_TIME)


def _cast(cells: pa.Array, to: pa.DataType, problem: str) -> pa.Array:
    """Cast, or halve the column until the first cell that will not cast is found."""
    try:
        return cells.cast(to)
    except pa.ArrowNotImplementedError as error:
        raise BadCell(0, f"has the type {cells.type}. Export it as plain text, numbers or times") from error
    except pa.ArrowInvalid as error:
        good, bad = 0, len(cells)
        while bad - good > 1:
            middle = (good + bad) // 2
            try:
                cells[good:middle].cast(to)
                good = middle
            except pa.ArrowInvalid:
                bad = middle
        raise BadCell(good, f"{_shown(cells[good])} {problem}") from error


def _require_match(text: pa.Array, pattern: str, problem: str) -> None:
    _refuse(pc.invert(pc.match_substring_regex(text, f"^(?:{pattern})$")), text, problem)


def _refuse(wrong: pa.Array, cells: pa.Array, problem: str) -> None:
    if wrong.true_count:
        row = pc.index(wrong, True).as_py()
        raise BadCell(row, f"{_shown(cells[row])} {problem}")


def _shown(cell: pa.Scalar) -> str:
    value = cell.as_py()
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")
