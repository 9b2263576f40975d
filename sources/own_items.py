"""The check that a dump has the items of a user's concepts, in the units that the user expects."""

from collections import defaultdict
from collections.abc import Sequence

from periop.errors import PeriopError
from periop.sources.concepts.dictionary import OwnConcept
from periop.sources.events import create_events
from periop.sources.timing import Timing
from periop.warehouse import Connection

MISREAD = ("unknown unit", "implausible value")


def check_own_items(db: Connection, source: str, own: Sequence[OwnConcept], file: str) -> None:
    """Over the raw tables and `timelines`. A mistyped item or unit would otherwise give a column of nulls."""
    items = [(concept, item) for concept in own for item in concept.items]
    alone = [c.model_copy(update={"name": f"own {n}", "items": (item,)}) for n, (c, item) in enumerate(items)]
    create_events(db, source, Timing(), alone)
    rows: defaultdict[str, dict[str | None, int]] = defaultdict(dict)
    counts = "SELECT code, fault, count(*) AS n FROM candidate_events GROUP BY ALL ORDER BY n DESC, fault"
    for code, fault, count in db.execute(counts).fetchall():
        rows[code][fault] = count
    for (concept, item), each in zip(items, alone, strict=True):
        if cause := _cause(rows[each.code]):
            raise PeriopError(f"{file}: {concept.name}, item {item}: {cause}")


def _cause(rows: dict[str | None, int]) -> str:
    """`rows` counts an item's rows by why they are left out, and under None those that are kept."""
    if not rows:
        return "no measurement of this cohort's patients has this id or name. Check its spelling, or remove it."
    kept = rows.get(None, 0)
    if kept and kept >= sum(count for fault, count in rows.items() if fault and fault.startswith(MISREAD)):
        return ""
    faults = "; ".join(f"{fault} in {count:,}" for fault, count in rows.items() if fault)
    return (
        f"only {kept:,} of its {sum(rows.values()):,} rows can be read ({faults}). Correct `unit` or `plausible`, or "
        "give the item's own unit under `recorded_in`."
    )
