"""The one rule for what a sample may see. Every feature is made from its output."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from periop.warehouse import Connection, literal, run_sql


def create_visible_events(db: Connection, window: Mapping[Any, int]) -> None:
    """Over `events` and `samples`, create `visible_events(sample_id, time, available_at, code, value)`.

    `window` gives the days to look back for some categories of code. The others have no limit. A drug has the
    window of its class.
    """
    window = {**window, "drug": window["medication"]} if "medication" in window else window
    limits = (f"WHEN starts_with(code, {literal(f'{name}/')}) THEN {int(days)}" for name, days in window.items())
    db.execute(f"CREATE OR REPLACE MACRO look_back(code) AS to_days(CASE WHEN false THEN 0 {' '.join(limits)} END)")
    run_sql(db, Path(__file__).with_suffix(".sql"))
