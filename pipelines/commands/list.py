from typing import Annotated

import typer

from periop.pipelines.commands.console import show_table
from periop.pipelines.commands.options import Cohorts

HELP = "cohorts, outcomes, models, concepts or procedure_groups. By default, all five."


def list(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help=HELP, show_default=False)] = None,
    cohorts: Cohorts = None,
) -> None:
    """Show the names that a spec or a command can use.

    Example: periop list procedure_groups
    """
    from periop.pipelines.catalogue import KINDS, catalogue

    for each in [kind] if kind else KINDS:
        table = catalogue(each, cohorts)
        show_table(each, [column.replace("_", " ") for column in table.columns], table.rows())
