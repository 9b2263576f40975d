"""Everything else that users call, on a small synthetic hospital and on one with ten times the patients.

Each step is a process of its own, so its time includes starting Python and importing what it needs.
"""

import os
import sys
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from periop.benchmarks.speed.measure import GIB, PERIOP, Command, ResourceUsage, measure
from periop.benchmarks.speed.python_steps import AUDITED, COHORT, PREDICTIONS
from periop.benchmarks.training.zoo import models_for
from periop.cohorts.spec import load_specs

GROWTH = 10
PYTHON: Command = [sys.executable, "-m", "periop.benchmarks.speed.python_steps"]


def main(
    only: Annotated[list[str] | None, typer.Argument(help="Steps to run, such as audit or 'fit *'.")] = None,
    patients: Annotated[int, typer.Option(help="In the small hospital.")] = 300,
) -> None:
    """Time each step. The hospital, its MIMIC-IV releases and a file of predictions are always made first."""
    steps = _steps()
    chosen = {name: step for name, step in steps.items() if any(fnmatch(name, pattern) for pattern in only or ["*"])}
    if not chosen:
        raise typer.BadParameter(f"Choose from: {', '.join(steps)}.")
    sizes = patients, patients * GROWTH
    print(f"Synthetic data, {os.cpu_count()} cores, {sizes[0]:,} and {sizes[1]:,} patients.")
    with TemporaryDirectory() as scratch:
        plans = {Path(scratch, str(size)): _preparation(size) | chosen for size in sizes}
        for name in _preparation(patients) | chosen:
            small, large = (measure(plan[name], folder) for folder, plan in plans.items())
            print(f"{name:26}{_cell(small)}{_cell(large)}{large.seconds / small.seconds:6.1f} times", flush=True)


def _preparation(patients: int) -> dict[str, Command]:
    return {
        "synth": [PERIOP, "synth", "hospital", "--patients", str(patients)],
        "build mimic": [PERIOP, "build", "--mimic", "hospital/mimic"],
        "predict (Python)": [*PYTHON, "predict"],
    }


def _steps() -> dict[str, Command]:
    specs = [spec for spec in load_specs().values() if spec.source == "mimic"]
    cohorts = {model: spec.name for spec in specs for model in models_for(spec)}
    return {
        "build eicu": [PERIOP, "build", "--eicu", "hospital/eicu"],
        "stage .vital (Python)": [*PYTHON, "stage-recordings"],
        "build vitaldb": [PERIOP, "build", "--vitaldb", "hospital/vitaldb"],
        "load (Python)": [*PYTHON, "load"],
        "verify": [PERIOP, "verify", COHORT],
        "audit": [PERIOP, "audit", AUDITED, COHORT, "--mimic", "hospital/mimic"],
        "audit (Python)": [*PYTHON, "audit"],
        "score": [PERIOP, "score", COHORT, PREDICTIONS],
        "score (Python)": [*PYTHON, "score"],
        "benchmark xgboost": [PERIOP, "benchmark", COHORT, "--mimic", "hospital/mimic", "--models", "xgboost"],
        "report": [PERIOP, "report"],
        **{f"fit {model} (Python)": [*PYTHON, "fit", cohort, model] for model, cohort in cohorts.items()},
    }


def _cell(usage: ResourceUsage) -> str:
    return f"{usage.seconds:8.1f} s{usage.memory / GIB:6.2f} GiB"


if __name__ == "__main__":
    typer.run(main)
