from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from periop.errors import PeriopError
from periop.pipelines.commands.console import console, progress, show_table
from periop.pipelines.commands.options import takes_run

if TYPE_CHECKING:
    from periop.pipelines.run import Run

MAX_SHOWN = 10  # mismatches of one part


@takes_run()
def reproduce(
    run: Run,
    record: Annotated[
        Path, typer.Argument(metavar="RECORD", help="A file under OUT/records, or an output folder for its newest.")
    ],
    trust: Annotated[bool, typer.Option("--trust", help="Run the own cohorts and models that it names.")] = False,
    models: Annotated[str, typer.Option(metavar="FILE.py:F,...", help="Your copies of its own models.")] = "",
    device: Annotated[
        Literal["auto", "cpu", "cuda"] | None, typer.Option(help="Where to train.", show_default="as recorded")
    ] = None,
    tolerance: Annotated[float, typer.Option(min=0, help="How far a score may move and still match.")] = 1e-6,
) -> None:
    """Do a recorded run again from the raw data, in a new folder under OUT/reproduced, and say what matched.

    Name a dump only if it has moved. It exits with 1 if the results differ, and with 3 if only what went in does.

    Example: periop reproduce out/records/benchmark-5f2c9a1b7e04.json --vitaldb data/vitaldb
    """
    from periop.pipelines.records import reproduce as reproducing

    if run.set_aside_bad_rows:
        raise PeriopError("The record says whether bad rows are set aside. Leave out --set-aside-bad-rows.")
    own = [name.strip() for name in models.split(",") if name.strip()]
    with progress.status("Reproducing"):
        found = reproducing.reproduce(
            record,
            run.sources,
            run.out,
            cohorts=run.cohorts,
            models=own,
            device=device,
            trust=trust,
            tolerance=tolerance,
        )
    for part, _ in found.tally():
        if rows := [each for each in found.mismatches if each.part == part]:
            title = f"Unlike: {part}" + f" ({MAX_SHOWN} of {len(rows):,})" * (len(rows) > MAX_SHOWN)
            cells = [(each.item, each.recorded, each.now, each.by and f"{each.by:.2g}") for each in rows[:MAX_SHOWN]]
            header = ["item", "recorded", "now", *["by"] * (part == "scores")]
            show_table(title, header, [row[: len(header)] for row in cells])
    show_table("Compared with the record", ["part", "result"], found.tally())
    console.print(f"\n{found.verdict} The new run is in {found.out}.")
    if not found.matched:
        raise typer.Exit(3 if found.same_results else 1)
