from pathlib import Path
from typing import Annotated

import typer

from periop.pipelines.commands.console import console
from periop.pipelines.commands.options import ProtocolOption, ReleaseName, ReleaseOut


def export(
    release: ReleaseName,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    out: ReleaseOut = None,
    protocol: ProtocolOption = "strict",
) -> None:
    """Export a release as MEDS 0.4, with its labels, splits and the predictions stored under OUT.

    Example: periop export vr_pred vr_pred_meds
    """
    from periop.releases.layout import output_folder
    from periop.releases.meds_export import export_meds
    from periop.releases.release import load

    opened = load(release, out or "out", protocol)
    export_meds(opened, folder, output_folder(opened, out))
    parts = ", ".join(sorted(part.name for part in folder.glob("*/")))
    console.print(f"Wrote {opened.cohort} {opened.version} as MEDS to {folder}: {parts}.")
