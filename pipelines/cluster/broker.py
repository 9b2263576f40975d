"""How a run and its workers find Redis: through a file in the output folder that they share."""

from importlib.util import find_spec
from pathlib import Path

from periop.errors import PeriopError
from periop.pipelines.instance import dagster_home


def require_celery() -> None:
    if not find_spec("dagster_celery"):
        raise PeriopError("Workers need periop's `celery` extra. In the checkout, run: pip install '.[celery]'")


def broker_file(out: Path) -> Path:
    """It holds Redis's address and password, so only its owner may read it."""
    return dagster_home(out) / "broker"


def broker_url(out: Path) -> str:
    if not broker_file(out).is_file():
        raise PeriopError(f"No workers serve {out}. Start them first, with: periop workers --out {out}")
    return broker_file(out).read_text(encoding="utf-8")
