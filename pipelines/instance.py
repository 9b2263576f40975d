"""Dagster's own storage, for runs outside the checkout."""

from pathlib import Path

import yaml

from periop.files import private_folder, write_text

QUIET = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},  # a newsletter form
    "python_logs": {"python_log_level": "WARNING"},  # for the terminal: the UI still shows every event
}


def dagster_home(out: Path) -> Path:
    """A DAGSTER_HOME with telemetry off. Its dagster.yaml is written once, and is the user's from then on."""
    home = private_folder(out.resolve() / "dagster")
    if not (home / "dagster.yaml").exists():
        write_text(home / "dagster.yaml", yaml.safe_dump(QUIET))
    return home
