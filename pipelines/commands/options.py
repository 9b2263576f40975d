"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DATA = "Data (the synthetic hospital if no dump is named)"


def _dump(name: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="DIR", help=f"Folder of the {name} dump.", rich_help_panel=DATA, show_default=False)


Mimic = Annotated[Path | None, _dump("MIMIC-IV")]
Eicu = Annotated[Path | None, _dump("eICU")]
Vitaldb = Annotated[Path | None, _dump("VitalDB")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The output folder.")]
ProtocolOption = Annotated[
    Literal["strict", "paper"], typer.Option(help="`paper` follows each paper's text, leaks included.")
]
Cohorts = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of your own cohorts' specs and SQL.")]
CohortNames = Annotated[
    list[str] | None,
    typer.Argument(metavar="[COHORT]...", help="By default, every cohort of the dumps named.", show_default=False),
]
ReleaseName = Annotated[str, typer.Argument(metavar="RELEASE", help="A release's folder, or a cohort's name.")]
ReleaseOut = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The output folder.", show_default="the one RELEASE lies in, or out")
]
ProfileOption = Annotated[
    Literal["quick", "paper"], typer.Option(help="`paper` uses the papers' sizes, seeds and repeats, and takes hours.")
]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where to train.")]
