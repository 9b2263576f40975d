"""The one rule for what a sample may see. Every feature is made from its output."""

from collections.abc import Mapping
from pathlib import Path

from periop.warehouse import Connection, run_sql


def create_visible_events(db: Connection, window: Mapping[str, float]) -> None:
    """Over `events` and `samples`, create `visible_events(sample_id, time, available_at, code, value)`.

    `window` gives the days to look back for some categories of code. The others have no limit.
    """
    sql = Path(__file__).with_suffix(".sql")
    run_sql(db, sql, window_categories=list(window), window_days=[float(days) for days in window.values()])
