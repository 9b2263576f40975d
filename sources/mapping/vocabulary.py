"""periop's own words for tests, units, drugs and operations, and the other spellings that it knows."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from periop.files import read_yaml
from periop.sources.concepts.dictionary import concepts, medications, unit_spellings
from periop.sources.operations import procedure_groups

FOLDER = Path(__file__).parent
IGNORE, UNKNOWN = "ignore", "unknown"
SPELLED = ("sex", "emergency", "yes_no", "asa", "systems")  # short lists, in which nothing may be left unplaced
KINDS = ("procedures", "tests", "units", "drugs", *SPELLED)


def folded(text: str) -> str:
    """Without capitals or spare white space, and with u for micro."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).replace("\N{GREEK SMALL LETTER MU}", "u")


def snake_case(text: str) -> str:
    return re.sub(r"[\W_]+", "_", folded(text)).strip("_")


def concept_and_unit(meaning: str) -> tuple[str, str]:
    """`creatinine in umol/L` is a concept, and the unit of the rows that state none."""
    concept, _, unit = meaning.partition(" in ")
    return concept.strip(), unit.strip()


@cache
def choices(kind: str) -> frozenset[str]:
    """What source.yaml may map a value of this kind to."""
    if kind == "procedures":
        return frozenset(procedure_groups()["procedure_group"])
    if kind == "tests":
        return frozenset([*concept_units(), IGNORE])
    if kind == "units":
        return frozenset(unit for concept in concept_units() for unit in _scales(concept) if unit)
    if kind == "drugs":
        classes = medications().classes
        ingredients = [*medications().other_names, *(name for each in classes.values() for name in each.names)]
        return frozenset([*classes, *ingredients, IGNORE])
    return frozenset([*listed("spellings")[kind], UNKNOWN])


@cache
def spellings(kind: str) -> dict[str, str]:
    known = {folded(each): word for word, every in listed("spellings")[kind].items() for each in (word, *every)}
    return known | {UNKNOWN: UNKNOWN} | (spellings("yes_no") if kind == "emergency" else {})


@cache
def concept_units() -> dict[str, str]:
    return {concept.name: concept.unit for concept in concepts()}


@cache
def loinc_concepts() -> dict[str, str]:
    return {code: concept for concept, codes in listed("loinc").items() for code in codes.split()}


def conversion(concept: str, unit: str) -> tuple[float, float] | None:
    """The scale and offset into the concept's unit, if there is a way."""
    return _scales(concept).get(folded(unit))


def conversions(concept: str) -> dict[str, Any]:
    units, own = read_units(), concept_units()[concept]
    return {own: 1} | units["any"].get(own, {}) | units["concepts"].get(concept, {})


@cache
def _scales(concept: str) -> dict[str, tuple[float, float]]:
    scales = {}
    for unit, factor in conversions(concept).items():
        for spelling in (unit, *unit_spellings().get(unit, []), *read_units()["spellings"].get(unit, [])):
            scale, offset = factor if isinstance(factor, list) else (factor, 0)
            scales[folded(spelling)] = (float(scale), float(offset))
    if concept in read_units()["never_blank"]:
        del scales[""]
    return scales


@cache
def read_units() -> dict[str, Any]:
    return read_yaml(FOLDER / "units.yaml")


@cache
def listed(section: str) -> dict[str, Any]:
    return read_yaml(FOLDER / "names.yaml")[section]
