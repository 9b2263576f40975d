"""Markdown for the dataset card and the Dagster UI, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

MARKUP = re.compile(r"[\\`*<\[\]|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")  # _ inside a word is no markup


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [[text(name) for name in header], ["---"] * len(header), *([text(cell) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def text(value: object) -> str:
    """Any value as Markdown that shows it as it is, on one line."""
    if isinstance(value, int):
        return f"{value:,}"
    return MARKUP.sub(r"\\\g<0>", " ".join(str("" if value is None else value).split()))
