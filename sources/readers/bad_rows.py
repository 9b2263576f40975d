"""Rows that cannot be read, and how they are reported."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from periop.errors import PeriopError
from periop.files import written_aside

MAX_BAD_ROWS = 100_000  # of one table. They are held in memory, and past this the fault is the table's, not theirs.
KINDS_SHOWN = 10


class Problem(NamedTuple):
    text: str  # the cause and the remedy
    spreads: bool = False  # whether rows that look right may be wrong too, so that setting these aside mends nothing


class BadRow(NamedTuple):
    file: str
    place: str
    column: str
    cell: str
    problem: Problem

    def __str__(self) -> str:
        where = f"{self.file}, {self.place}" + f", column {self.column}" * bool(self.column)
        return f"{where}: {self.cell}{' ' * bool(self.cell)}{self.problem.text}."


def summary_of(rows: list[BadRow]) -> str:
    """A line for each kind of fault in each column."""
    kinds = defaultdict(list)
    for row in rows:
        kinds[row.file, row.column, row.problem].append(row)
    lines = [f"{first}{_likewise(more)}" for first, *more in list(kinds.values())[:KINDS_SHOWN]]
    if len(kinds) > KINDS_SHOWN:
        lines.append(f"There are {len(kinds) - KINDS_SHOWN:,} more kinds of fault.")
    return "\n".join(lines)


def _likewise(rows: list[BadRow]) -> str:
    places = ", ".join(row.place for row in rows[:3]) + f" and {len(rows) - 3:,} more" * (len(rows) > 3)
    return f" Likewise {places}." if rows else ""


def account_for(bad: dict[str, list[BadRow]], kept: dict[str, int], listing: Path, set_aside: bool) -> None:
    """List every table's bad rows in a file. Stop, unless they are to be set aside and that is enough."""
    rows = [row for each in bad.values() for row in each]
    if not rows:
        listing.unlink(missing_ok=True)
        return
    with written_aside(listing) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["file", "place", "column", "cell", "problem"])
        writer.writerows((*row[:-1], row.problem.text) for row in rows)
    damaged = [name for name, each in bad.items() if len(each) > kept[name] or any(r.problem.spreads for r in each)]
    if set_aside and not damaged:
        return
    remedy = (
        f"Those of {', '.join(damaged)} cannot be set aside, as they put the rest of the table in doubt."
        if damaged
        else "Correct them, or leave them out with --set-aside-bad-rows (in Python or the Launchpad, "
        "set_aside_bad_rows)."
    )
    raise PeriopError(f"{summary_of(rows)}\nThe bad rows, {len(rows):,} in all, are listed in {listing}. {remedy}")
