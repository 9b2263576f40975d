"""Giving each distinct name, unit and spelling in the data periop's word for it, and listing those that have none."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from periop.sources.concepts.lookups import create_table
from periop.sources.mapping import vocabulary
from periop.sources.mapping.source_file import SourceFile
from periop.sources.mapping.vocabulary import IGNORE, folded
from periop.warehouse import Connection, run_sql

FOLDER = Path(__file__).parent


class Placement(NamedTuple):
    kind: str
    """The key of source.yaml under which it is mapped."""
    name: str
    meaning: str | None
    rows: int
    about: str | None = None
    """A code's description, or the test that came in this unit."""


def place_values(db: Connection, file: SourceFile) -> list[Placement]:
    """Over the given_ views, create `placed` and `placed_tests` for convert.sql. The commonest come first."""
    findings = file.mapping.operations.findings
    asked = [{"name": name, "condition": each} for name, each in findings.items() if each in file.conditions]
    create_table(db, "asked_conditions", asked, _schema("name", "condition"))
    patterns = vocabulary.listed("procedures").items()
    create_table(db, "usual_names", [{"place": i, "grouped": g, "pattern": p} for i, (g, p) in enumerate(patterns)])
    run_sql(db, FOLDER / "distinct_values.sql")
    meanings = {kind: file.meanings(kind) for kind in vocabulary.KINDS}
    placed = [
        Placement(kind, name, _meaning(kind, name, about, meanings[kind]) or usual, rows, about)
        for kind, name, about, usual, rows in db.execute("FROM distinct_values").fetchall()
    ]
    create_table(db, "placed", [each._asdict() for each in placed], _schema("kind", "name", "meaning", "rows"))
    tests = {each.name: each.meaning for each in placed if each.kind == "tests" and each.meaning not in (None, IGNORE)}
    in_data = db.execute("FROM distinct_tests").fetchall()
    found = [("measurements", name, unit, rows) for name, unit, rows in in_data if name in tests]
    measured = {name: each for name, each in findings.items() if each not in file.conditions}
    found += [("findings", name, "", 0) for name in measured]
    conversions, unconverted = [], Counter[tuple[str, str]]()
    for table, name, unit, rows in found:
        concept, assumed = vocabulary.concept_and_unit(str((measured if table == "findings" else tests)[name]))
        if factors := vocabulary.conversion(concept, meanings["units"].get(folded(unit), unit) or assumed):
            row = (table, name, unit, concept, *factors)
            conversions.append(dict(zip(_CONVERSIONS.names, row, strict=True)))
        else:
            unconverted[unit, name] += rows
    create_table(db, "placed_tests", conversions, _CONVERSIONS)
    placed += (Placement("units", unit, None, rows, name) for (unit, name), rows in unconverted.items())
    run_sql(db, FOLDER / "drugs.sql")
    classed = dict(
        db.execute("SELECT name, string_agg(class, ', ' ORDER BY class) FROM drugs GROUP BY name").fetchall()
    )
    return sorted(_with_classes(placed, classed), key=lambda each: (-each.rows, each.kind, each.name, each.about or ""))


def _meaning(kind: str, name: str, description: str | None, given: dict[str, str]) -> str | None:
    """What source.yaml says of the name, or of an operation's or a drug's description. Else what the name itself says.

    A test's description will not do: "Glucose" may be that of blood or of urine.
    """
    if meaning := given.get(folded(name)) or (kind != "tests" and given.get(folded(description or ""))):
        return meaning
    if kind in vocabulary.SPELLED:
        return vocabulary.spellings(kind).get(folded(name))
    plain = vocabulary.snake_case(name)
    if kind == "tests" and name in vocabulary.loinc_concepts():
        return vocabulary.loinc_concepts()[name]
    return plain if plain in vocabulary.choices(kind) and plain != IGNORE else None


def _with_classes(placed: list[Placement], classes: dict[str, str | None]) -> Iterator[Placement]:
    for each in placed:
        yield each._replace(meaning=classes.get(each.name, IGNORE)) if each.kind == "drugs" else each


def _schema(*names: str) -> pa.Schema:
    return pa.schema({name: pa.float64() if name in ("scale", "shift", "rows") else pa.string() for name in names})


_CONVERSIONS = _schema("given", "name", "unit", "concept", "scale", "shift")
