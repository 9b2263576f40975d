"""Reading a user's own concepts from a YAML file."""

import math
import re
from pathlib import Path

from pydantic import RootModel

from periop.sources.concepts.dictionary import OwnConcept, concepts, source_concepts
from periop.sources.spec_file import SpecError, SpecFile, safe_name

LARGEST = 1e12  # as in measurement_fault
# The feature table has statistics of the first three, and takes a column for a drug class or a label by its prefix.
RESERVED = re.compile(r"age|emergency|surgery_start|(on|label|group)(_.*)?")
MISTYPED_ID = re.compile(r"0\d+|\d{19,}")

ConceptsFile = RootModel[dict[str, OwnConcept]]


def read_own_concepts(path: Path, source: str) -> tuple[OwnConcept, ...]:
    """In the order of their names. Whether a dump has their items is checked when it is read."""
    file = SpecFile(path)
    entries = sorted(file.validated(ConceptsFile).root.items())
    if not entries:
        raise file.error((), "this holds no concept. Add one, or remove `concepts` from the spec")
    owners = {item: name for name, items in source_concepts(source).items.items() for item in items}
    with file.placing_mistakes():
        for name, concept in entries:
            _check_name(name, concept)
            _check_values(name, concept)
            for position, item in enumerate(concept.items):
                if item in owners:
                    raise SpecError((name, "items", position), f"{item} is already read as {owners[item]}. Remove it")
                if MISTYPED_ID.fullmatch(item):
                    raise SpecError((name, "items", position), f"{item} is no item's id. Check its digits")
                owners[item] = name
    return tuple(concept.model_copy(update={"name": name}) for name, concept in entries)


def _check_name(name: str, concept: OwnConcept) -> None:
    try:
        safe_name(name)
    except ValueError as error:
        raise SpecError((name,), str(error)) from None
    if RESERVED.fullmatch(name) or name in {each.name for each in concepts()}:
        raise SpecError((name,), "periop uses this name itself. Choose another")
    if unused := concept.model_fields_set & {"name", "fluid"}:
        raise SpecError((name, min(unused)), "there is no such key here. Remove it")


def _check_values(name: str, concept: OwnConcept) -> None:
    if not -LARGEST <= concept.plausible[0] < concept.plausible[1] <= LARGEST:
        raise SpecError((name, "plausible"), f"give the lowest value and then the highest, each within {LARGEST:g}")
    for item, conversion in concept.recorded_in.items():
        place = (name, "recorded_in", item)
        if item not in concept.items:
            raise SpecError(place, f"{item} is not one of this concept's items. List it there, or remove this")
        if not conversion.units:
            raise SpecError((*place, "units"), "list the unit in which the source records this item")
        for each in filter(None, (conversion, conversion.otherwise)):
            if not each.scale or not math.isfinite(each.scale + each.offset):
                raise SpecError(place, "scale and offset must be finite numbers, and scale cannot be 0")
