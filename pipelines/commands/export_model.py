from pathlib import Path
from typing import Annotated

import typer

from periop.pipelines.commands.console import console
from periop.pipelines.commands.options import ProtocolOption, ReleaseName, ReleaseOut


def export_model(
    release: ReleaseName,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model that was trained on it, or FILE.py:FUNCTION.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    out: ReleaseOut = None,
    protocol: ProtocolOption = "strict",
    allow_rare: Annotated[
        bool, typer.Option("--allow-rare", help="Export it even if it holds a value from very few patients.")
    ] = False,
) -> None:
    """Write a trained model as one file, with a model card and no patient rows.

    Example: periop export-model dpwm_vitaldb xgboost xgboost.periop
    """
    from periop.benchmarks.sharing import export
    from periop.releases.release import load

    card = export.export_model(load(release, out or "out", protocol), model, file, out, allow_rare=allow_rare)
    console.print(f"Wrote {file}: {card.title}. It gives the stored predictions for the test split.")
    console.print(f"Read its card before you share it: periop predict {file}")
