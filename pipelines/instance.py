"""Dagster's own storage, for runs outside the checkout."""

from pathlib import Path

import yaml

from periop.files import private_folder, write_text

NO_TELEMETRY = {"telemetry": {"enabled": False}, "nux": {"enabled": False}}  # nux: a newsletter form


def dagster_home(out: Path) -> Path:
    """A DAGSTER_HOME with telemetry off. Its dagster.yaml is written once, and is the user's from then on."""
    home = private_folder(out.resolve() / "dagster")
    if not (home / "dagster.yaml").exists():
        write_text(home / "dagster.yaml", yaml.safe_dump(NO_TELEMETRY))
    return home
