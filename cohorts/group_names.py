"""Refusing SQL that compares `procedure_group` with a name that is no group, as that would quietly match nobody."""

import json
from typing import Any

from periop.cohorts.definition import CohortSpec
from periop.errors import PeriopError
from periop.nearest import did_you_mean, nearest
from periop.warehouse import Connection

COMPARISONS = {
    f"COMPARE_{kind}" for kind in ("EQUAL", "NOTEQUAL", "IN", "NOT_IN", "DISTINCT_FROM", "NOT_DISTINCT_FROM")
}


def check_group_names(db: Connection, spec: CohortSpec) -> None:
    groups = [name for (name,) in db.execute("SELECT procedure_group FROM procedure_groups").fetchall()]
    queries = {None: spec.query} | {column: f"SELECT {sql}" for column, sql in spec.columns.items() if sql}
    for column, query in queries.items():
        for name, offset in _compared_names(db, query):
            if name not in groups:
                line = query.encode()[:offset].count(b"\n") + 1
                place = spec.origin(column) if column else f"{spec.sql}, line {line}"
                # What is not a misspelling may be what surgeons call the operation, such as CABG.
                [(called,)] = db.execute("SELECT group_of_name(?)", [name.replace("_", " ")]).fetchall()
                hint = did_you_mean(nearest(name, groups, 0.8) or called or name, groups)
                remedy = f"{hint}`periop list procedure_groups` shows them all"
                raise PeriopError(f"{place}: there is no procedure group {name!r}. {remedy}.")


def _compared_names(db: Connection, query: str) -> list[tuple[str, int]]:
    """Each with its place in bytes, from DuckDB's own parse of the query."""
    found: list[tuple[str, int]] = []

    def visit(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(node.get("type"), str) and node["type"] in COMPARISONS:
            sides = node.get("children") or [node["left"], node["right"]]
            if any(side.get("column_names", [""])[-1].lower() == "procedure_group" for side in sides):
                texts = (side for side in sides if side.get("literal", {}).get("kind") == "STRING")
                found.extend((side["literal"]["text"], side["query_location"]) for side in texts)
        return node

    [(tree,)] = db.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    json.loads(tree, object_hook=visit)
    return found
