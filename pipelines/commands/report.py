from pathlib import Path

from periop.pipelines.commands.console import console
from periop.pipelines.commands.options import Out


def report(out: Out = Path("out")) -> None:
    """Write OUT/report.html again, with every table as CSV and every figure as SVG in OUT/report.

    Example: periop report --out out
    """
    from periop.benchmarks.report.write import write_report

    console.print(f"Wrote {write_report(out)}")
