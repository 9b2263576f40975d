"""The `periop` command."""

import gc
import os
import sys
from typing import Annotated

import typer

from periop.errors import PeriopError, explain
from periop.pipelines.commands.audit import audit
from periop.pipelines.commands.benchmark import benchmark
from periop.pipelines.commands.build import build
from periop.pipelines.commands.console import progress
from periop.pipelines.commands.diff import diff
from periop.pipelines.commands.export import export
from periop.pipelines.commands.fetch import fetch
from periop.pipelines.commands.leak_cost import leak_cost
from periop.pipelines.commands.report import report
from periop.pipelines.commands.score import score
from periop.pipelines.commands.synth import synth
from periop.pipelines.commands.ui import ui
from periop.pipelines.commands.verify import verify
from periop.pipelines.commands.whatif import whatif
from periop.pipelines.commands.workers import workers

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

PANELS = {
    "Build and train": (build, benchmark, report, ui, workers),
    "Simulate": (whatif,),
    "Bring your own": (score,),
    "Leakage": (audit, leak_cost),
    "Releases": (verify, diff, export),
    "Data": (fetch, synth),
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"periop {version('periop')}")
        raise typer.Exit


@app.callback()
def periop(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Surgical-risk benchmarks from MIMIC-IV, eICU and VitalDB that hold nothing from the future.

    Start with `periop benchmark dpwm_vitaldb --models xgboost`, which runs on a synthetic hospital.
    """


def main() -> None:
    gc.set_threshold(100_000)  # frequent collections slow the large imports
    sys.setswitchinterval(0.0002)  # DuckDB often needs the GIL for a moment, and by default waits 5 ms for it
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # idle threads spin for 2**20 cycles, not for 2**28
    try:
        app()
    except (PeriopError, OSError) as error:
        progress.print(f"Error: {explain(error)}", style="red")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python searches those imports for garbage several times on its way out
