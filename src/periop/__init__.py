"""Versioned surgical-risk benchmarks that hold nothing from the future."""

import os
from importlib import import_module

from periop.steps.watch import start_watching

start_watching()  # before any module can read a file and keep what it says

# Set before anything can import Dagster or Great Expectations, so that no way of starting periop reports home.
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ["GX_ANALYTICS_ENABLED"] = "false"

# Imported on first use, so that `periop --help` and the models load none of the data libraries.
_PUBLIC = {
    "PeriopError": "periop.errors",
    "audit": "periop.leakage.audit",
    "explain": "periop.benchmarks.explanations.patient",
    "load_model": "periop.benchmarks.training.saved",
    "load": "periop.releases.release",
    "score": "periop.benchmarks.evaluation.score",
    "verify": "periop.releases.verification",
    "whatif": "periop.benchmarks.whatif.advice",
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'periop' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return list(_PUBLIC)
