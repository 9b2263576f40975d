from pathlib import Path
from typing import Annotated

import typer

from periop.pipelines.commands.console import console, show_table
from periop.pipelines.commands.options import Cohorts, Eicu, Mimic, Out, Vitaldb

LEAK_FOUND = 3  # 1 is any other error, and 2 a mistake in the command line


def audit(
    code: Annotated[str, typer.Argument(metavar="CODE", help="FILE.sql, or FILE.py:FUNCTION.")],
    cohort: Annotated[str, typer.Argument(metavar="COHORT", help="Whose samples and prediction times to use.")],
    mimic: Mimic = None,
    eicu: Eicu = None,
    vitaldb: Vitaldb = None,
    out: Out = Path("out"),
    cohorts: Cohorts = None,
) -> None:
    """Prove that your own feature code reads nothing from the future. Exits with 3 if it does.

    CODE reads `samples` and the staged tables, and gives one row per sample_id.

    Example: periop audit examples/audit/leaky.sql dpwm_mimic
    """
    from periop.files import private_folder
    from periop.leakage import audit as auditing
    from periop.pipelines.run import Run
    from periop.releases.layout import work_folder

    run = Run(mimic=mimic, eicu=eicu, vitaldb=vitaldb, out=out, cohorts=cohorts)
    spec = run.spec(cohort)
    staged = run.staged(spec)
    proof = auditing.audit(code, spec, staged, scratch=private_folder(work_folder(out)))
    where = f"{cohort} (synthetic data)" if staged.synthetic else cohort
    if proof.passed:
        console.print(f"No leak: with the future hidden, all {proof.samples:,} samples of {where} keep their features.")
        return
    rows = [(leak.name, leak.samples, "\n".join(leak.sources) or "not traced") for leak in proof.leaks]
    title = f"Leak: with the future hidden, {proof.changed_samples:,} of {proof.samples:,} samples of {where} change"
    show_table(title, ["column", "samples", "reads"], rows)
    raise typer.Exit(LEAK_FOUND)
