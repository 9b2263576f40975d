import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from periop.pipelines.commands.console import console
from periop.pipelines.commands.options import Cohorts, Eicu, Mimic, Out, ProtocolOption, Vitaldb


def ui(
    mimic: Mimic = None,
    eicu: Eicu = None,
    vitaldb: Vitaldb = None,
    out: Out = Path("out"),
    protocol: ProtocolOption = "strict",
    cohorts: Cohorts = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on this machine only.")] = 3000,
) -> None:
    """Open the Dagster UI, with these options as the Launchpad's defaults. Run history is kept in OUT/dagster.

    Example: periop ui --mimic data/mimic-iv
    """
    from periop.pipelines.instance import dagster_home
    from periop.pipelines.run import Run
    from periop.pipelines.settings import Settings

    run = Run(mimic, eicu, vitaldb, out, protocol, cohorts)
    run.default_cohorts()  # a wrong folder or spec is reported here, not deep in Dagster's log
    os.environ["DAGSTER_HOME"] = str(dagster_home(out))
    os.environ["PERIOP_SETTINGS"] = Settings.of(run).model_dump_json()
    os.environ["PERIOP_START_FOLDER"] = str(Path.cwd())
    os.environ["PYTHONWARNINGS"] = "ignore"
    console.print(f"Serving the Dagster UI at http://127.0.0.1:{port} in a few seconds. Stop it with Ctrl+C.")
    module = ["--module-name", "periop.pipelines.definitions", "--working-directory", os.environ["DAGSTER_HOME"]]
    quiet = ["--log-level", "warning", "--code-server-log-level", "warning"]
    os.chdir(os.environ["DAGSTER_HOME"])  # away from any .env or workspace.yaml, which Dagster would read
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job ignores it, and Dagster then ignores `kill` too
    os.execv(sys.executable, [sys.executable, "-m", "dagster", "dev", *module, "--port", str(port), *quiet])
