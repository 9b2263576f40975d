"""How commands print."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table

if TYPE_CHECKING:
    from periop.leakage.result import CheckResult

# Markup is off, as names and paths come from users.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
if not console.is_terminal:
    console.width = 240  # a log has no edge to wrap at, and a path must stay whole

STOPPED = "Stopped. Finished work is kept, and the same command goes on from there."


def show_table(title: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(f"{cell:,}" if type(cell) is int else "" if cell is None else str(cell) for cell in row))
    console.print(f"\n{title}", style="bold")
    if table.rows:
        console.print(table, soft_wrap=False)


def show_checks(title: str, results: Sequence[CheckResult], expected: Sequence[str] = ()) -> None:
    rows = [(each.name, re.sub("^failed$", "FAILED", each.in_words(expected)), each.summary) for each in results]
    show_table(title, ["check", "result", "summary"], rows)
