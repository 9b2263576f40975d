from pathlib import Path
from typing import Annotated

import typer

from periop.pipelines.commands.console import console, show_table

HELP = "A release's folder, or its manifest.json."


def diff(
    a: Annotated[Path, typer.Argument(metavar="A", help=HELP)],
    b: Annotated[Path, typer.Argument(metavar="B", help=HELP)],
) -> None:
    """Say why two releases differ: input files, spec, or the attrition step where counts part.

    It reads only manifests, which hold no patient data.

    Example: periop diff out/releases/vr_pred/5f2c9a1b7e04 their_manifest.json
    """
    from periop.releases.difference import differences, parting_step
    from periop.releases.manifest import read_manifest

    first, second = read_manifest(a), read_manifest(b)
    found = differences(first, second)
    if found:
        show_table(first.cohort, ["part", "item", f"A: {first.version}", f"B: {second.version}"], found)
    if first.version == second.version:
        console.print(f"Both are version {first.version}: they hold the same rows.")
        return
    causes = {"input": "input files", "spec": "specs", "periop": "periop versions"}
    differing = [cause for part, cause in causes.items() if any(each.part == part for each in found)]
    console.print(f"They come from different {' and '.join(differing) or 'code under one periop version'}.")
    step = parting_step(first, second)
    console.print(f"Their counts part at: {step}." if step else "Their counts agree at every attrition step.")
