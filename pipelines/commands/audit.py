from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from periop.pipelines.commands.console import console, show_table
from periop.pipelines.commands.options import takes_run

if TYPE_CHECKING:
    from periop.pipelines.run import Run

LEAK_FOUND = 3  # 1 is any other error, and 2 a mistake in the command line


@takes_run()
def audit(
    run: Run,
    code: Annotated[str, typer.Argument(metavar="CODE", help="FILE.sql, or FILE.py:FUNCTION.")],
    cohort: Annotated[str, typer.Argument(metavar="COHORT", help="Whose samples and prediction times to use.")],
) -> None:
    """Test that your feature code reads no future, no other patient and no patient file. Exits with 3 if it does.

    CODE reads `samples` and the staged tables, and gives one row per sample_id.

    Example: periop audit examples/audit/leaky.sql dpwm_mimic
    """
    from periop.files import private_folder
    from periop.leakage import audit as auditing
    from periop.releases.layout import work_folder

    spec = run.spec(cohort)
    staged = run.staged(spec)
    proof = auditing.audit(code, spec, staged, scratch=private_folder(work_folder(run.out)))
    where = f"{cohort} (synthetic data)" if staged.synthetic else cohort
    if proof.passed:
        console.print(f"No leak found in {code} on {where}.")
    titles = {
        "future hidden": f"with the future hidden, {proof.changed_samples:,} of {proof.samples:,} samples of {where} "
        "change",
        "others absent": f"with other patients absent, these columns of {where} change "
        f"({proof.coverage.samples_in_subsets:,} samples tried)",
    }
    for test, title in titles.items():
        if leaks := [leak for leak in proof.leaks if leak.test == test]:
            rows = [(leak.name, leak.samples, "\n".join(leak.sources) or "not traced") for leak in leaks]
            show_table(f"Leak: {title}", ["column", "samples", "reads"], rows)
    if files := [file for leak in proof.leaks if leak.test == "files read" for file in leak.sources]:
        title = "Leak: the code reads patient data from files, where nothing is hidden. Query the staged tables instead"
        _show_list(title, files)
    _show_list("Covered", [f"{test.capitalize()}: {extent}" for test, extent in proof.covered.items()])
    _show_list("Not covered", proof.not_covered)
    if not proof.passed:
        raise typer.Exit(LEAK_FOUND)


def _show_list(title: str, items: Iterable[str]) -> None:
    console.print(f"\n{title}", style="bold")
    for item in items:
        console.print(f" - {item}")
