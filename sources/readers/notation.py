"""How a table writes numbers and dates, where that depends on the country it was saved in. Its own cells settle it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from periop.sources.schema import Table

DECIMAL = r"^\s*([-+]?\d*)[MARK](\d+(?:[eE][-+]?\d+)?)\s*$"
MAY_BE_THOUSANDS = r"^\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*$"
YEAR_FIRST = r"^\s*\d{4}[-/]"
YEAR_LAST = r"^\s*(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:,? +|$)([ -~]*)$"
DAY_FIRST, MONTH_FIRST, ISO = "%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d"
CLOCKS = ("", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S%.f %p")


@dataclass
class Notation:
    """Each question costs a further reading of the table, so it is asked only of one that raises it."""

    table: Table
    batches: Callable[[], Iterator[pa.Table]]  # of the declared columns, untyped
    may_have_decimal_commas: bool

    @cached_property
    def decimal_mark(self) -> str | None:
        """None if the only marks are as in 1.234. Text columns, which may hold anything, count only if no others do."""
        if not self.may_have_decimal_commas:
            return "."
        in_numbers, in_text, in_doubt = Counter[str](), Counter[str](), False
        for batch in self.batches():
            for kind, cells in zip(self.table.columns.values(), batch.columns, strict=True):
                doubtful = pc.match_substring_regex(cells, MAY_BE_THOUSANDS)
                in_doubt |= kind != "VARCHAR" and bool(pc.any(doubtful).as_py())
                clear = cells.filter(pc.invert(doubtful))
                found = Counter({mark: _count(clear, DECIMAL.replace("MARK", mark)) for mark in ".,"})
                (in_text if kind == "VARCHAR" else in_numbers).update(+found)
            if in_numbers:
                return in_numbers.most_common()[0][0]
        return None if in_doubt else "," if in_text[","] > in_text["."] else "."

    @cached_property
    def date_orders(self) -> dict[str, set[str]]:
        """For each column of times, the orders that some cell can only be read in."""
        orders: dict[str, set[str]] = defaultdict(set)
        for batch in self.batches():
            for (name, kind), cells in zip(self.table.columns.items(), batch.columns, strict=True):
                if kind == "TIMESTAMP" and not pa.types.is_temporal(cells.type):
                    text = pc.unique(cells if cells.type == pa.binary() else cells.cast(pa.string()))
                    dates = text.filter(pc.match_substring_regex(text, YEAR_LAST)).cast(pa.string())
                    day, month = (year_last_times(dates, order).is_valid() for order in (DAY_FIRST, MONTH_FIRST))
                    counts = {
                        DAY_FIRST: pc.and_not(day, month).true_count,
                        MONTH_FIRST: pc.and_not(month, day).true_count,
                        ISO: _count(text, YEAR_FIRST),
                    }
                    orders[name] |= {order for order, count in counts.items() if count}
        return orders


def year_last_times(text: pa.Array, order: str) -> pa.Array:
    """Null where a cell is no time in that order. PyArrow's own parser would take 30 February for a day in March."""
    import polars as pl

    cell = pl.first().str.replace(YEAR_LAST, "$1/$2/$3 $4").str.strip_chars()
    time = pl.coalesce(cell.str.to_datetime(order + clock, time_unit="us", strict=False) for clock in CLOCKS)
    return (
        pl.DataFrame({"text": text})
        .select(pl.when(pl.first().str.contains(YEAR_LAST)).then(time))
        .to_series()
        .to_arrow()
    )


def with_decimal_points(text: pa.Array) -> pa.Array:
    """Only cells that are one number change."""
    return pc.replace_substring_regex(text, DECIMAL.replace("MARK", ","), r"\1.\2")


def _count(cells: pa.Array, pattern: str) -> int:
    return pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()
