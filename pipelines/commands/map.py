from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periop.errors import PeriopError
from periop.pipelines.commands.console import console, show_table

if TYPE_CHECKING:
    from periop.sources.mapping.placing import Placement

HEADING = "# Drafted by `periop map`. Check every line."


def map(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Your own tables, or a MEDS dataset.")],
    top: Annotated[int, typer.Option(min=1, help="How many names of each kind to list.")] = 20,
    choices: Annotated[bool, typer.Option("--choices", help="List periop's own words, and do no more.")] = False,
    set_aside_bad_rows: Annotated[bool, typer.Option("--set-aside-bad-rows", help="Go on without them.")] = False,
) -> None:
    """Draft DIR/source.yaml, and list the names in your data that periop cannot place yet.

    A source.yaml that is already there is read, and never changed.

    Example: periop map extract
    """
    from periop.sources.mapping.source_file import FILE
    from periop.sources.mapping.stage import placed, read_own
    from periop.sources.meds.dataset import is_dataset
    from periop.sources.tables.draft import TO_FILL, draft_tables

    if not folder.is_dir():
        raise PeriopError(f"{folder} is not a folder. Give the folder that holds your data.")
    source, file = "meds" if is_dataset(folder) else "tables", folder / FILE
    if choices:
        return _show_choices(source)
    draft = [] if file.exists() else [HEADING, *(["events: {}"] if source == "meds" else draft_tables(folder))]
    if len(draft) == 1:
        raise PeriopError(f"{folder} holds no CSV or Parquet file, and no MEDS dataset. Give the folder that does.")
    if draft:
        file.write_text("\n".join(draft) + "\n", encoding="utf-8")
        console.print(f"Drafted {file}.")
    if any(line.endswith(TO_FILL) for line in draft):
        console.print("\n".join(draft[1:]))
        return console.print(f"\nReplace each {TO_FILL} with the name of your column, and run this again.")
    with tempfile.TemporaryDirectory() as scratch:
        own = read_own(source, folder.resolve(), Path(scratch), set_aside_bad_rows)
        with placed(own) as (_, placements, notes):
            lines = list(_unplaced_lines(placements, top))
    _show_placed(placements, top)
    console.print("\n" + "\n".join([*own.opened.notes, *notes]))
    if draft and lines:
        file.write_text("\n".join([*draft, *(f"# {line}" for line in lines)]) + "\n", encoding="utf-8")
    if lines:
        console.print(f"\nNot placed, the commonest first. Check each suggestion, and add those lines to {file}:")
    console.print("\n".join(lines) or "Every name is placed.")


def _unplaced_lines(placements: list[Placement], top: int) -> Iterator[str]:
    from periop.sources.mapping.suggestions import quoted, suggestion
    from periop.sources.mapping.vocabulary import KINDS

    tests = {each.name: each.meaning for each in placements if each.kind == "tests"}
    for kind in KINDS:
        left = [each for each in placements if each.kind == kind and each.meaning is None]
        if left:
            yield f"{kind}:"
        for each in left[:top]:
            guess = suggestion(each, tests) or ""
            remark = ", ".join(filter(None, [f"{each.rows:,} rows", each.about and quoted(each.about)]))
            if kind == "units" and not each.name:
                yield f"  # No unit in {remark}. Under `tests`, write `{tests[str(each.about)]} in UNIT`, with {guess}"
            elif guess and not guess.startswith("one of"):
                yield f"  {quoted(each.name)}: {guess}  # {remark}"
            else:
                yield f"  # {quoted(each.name)}: {guess or '?'}  # {remark}"
        if rest := left[top:]:
            yield f"  # and {len(rest):,} more, in {sum(each.rows for each in rest):,} rows. --top lists more"


def _show_placed(placements: list[Placement], top: int) -> None:
    for kind in ("procedures", "tests", "drugs"):
        if found := [each for each in placements if each.kind == kind and each.meaning]:
            rows = [(each.name, each.about, each.rows, each.meaning) for each in found[:top]]
            title = f"Placed {kind}: {len(rows)} of {len(found):,}. Correct any that is wrong"
            show_table(title, ["yours", "", "rows", "periop's"], rows)


def _show_choices(source: str) -> None:
    from periop.sources.descriptor import describe
    from periop.sources.mapping import vocabulary

    tests = (f"{name} ({', '.join(vocabulary.conversions(name))})" for name in sorted(vocabulary.concept_units()))
    console.print(f"tests: {', '.join(tests)}\n\nconditions: {', '.join(sorted(describe(source).conditions))}")
    for kind in ("procedures", "drugs"):
        console.print(f"\n{kind}: {', '.join(sorted(vocabulary.choices(kind)))}")
