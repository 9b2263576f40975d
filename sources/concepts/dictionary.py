"""What each measured concept means, from the YAML files beside this one, and where a source keeps it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from periop.errors import PeriopError
from periop.files import read_yaml
from periop.nearest import did_you_mean
from periop.sources.descriptor import Entry, describe

FOLDER = Path(__file__).parent


class Rescaling(Entry):
    """value * scale + offset is in the concept's unit."""

    scale: float = 1
    offset: float = 0


class Conversion(Rescaling):
    """The units that a source writes for an item."""

    units: list[str]
    otherwise: Rescaling | None = None
    """From another unit that is charted under the same name. It applies where the value is implausible as stated."""


class Concept(Entry):
    name: str
    category: str
    fluid: str | None = None
    unit: str
    plausible: tuple[float, float]  # both ends included; other values are left out and counted
    summarised: bool = False  # measured often enough for a range, mean, count and trend

    @property
    def code(self) -> str:
        return f"{self.category}/{self.name}"


class OwnConcept(Concept):
    """A user's concept. It is for one source, so it says itself where that keeps it."""

    name: str = ""  # its key in the user's file
    category: Literal["lab", "vital"] = "lab"
    items: tuple[str, ...] = Field(min_length=1)
    recorded_in: dict[str, Conversion] = Field(default_factory=dict)


class SourceConcepts(Entry):
    """A source's concepts.yaml."""

    items: dict[str, list[str] | dict[str, str | None]] = Field(default_factory=dict)
    """The names or ids under which it keeps each concept, perhaps each with the label expected."""
    has_every_concept: bool = False
    """Each under its own name and in its own unit, in place of `items`."""
    recorded_in: dict[str, dict[str, Conversion]] = Field(default_factory=dict)
    labels: str | None = None
    """A query for the dump's own item, table, label and fluid of each item."""
    if_relabelled: str = ""

    def items_of(self, concept: Concept) -> list[str]:
        return list(concept.items if isinstance(concept, OwnConcept) else self.items.get(concept.name, ()))

    def conversion(self, concept: Concept, item: str) -> Conversion:
        listed = concept.recorded_in if isinstance(concept, OwnConcept) else self.recorded_in.get(concept.name, {})
        return listed.get(item, Conversion(units=[concept.unit]))


class MedicationClass(Entry):
    names: list[str]
    inhaled: bool = False


class Medications(Entry):
    local: list[str]
    inhaled: list[str]
    classes: dict[str, MedicationClass]
    other_names: dict[str, list[str | int]]


@cache
def concepts() -> tuple[Concept, ...]:
    """Every measured concept, in a fixed order."""
    return tuple(concept for file in sorted(FOLDER.glob("measurements/*.yaml")) for concept in _concepts_in(file))


@cache
def medications() -> Medications:
    return Medications(**read_yaml(FOLDER / "medications.yaml"))


@cache
def unit_spellings() -> dict[str, list[str]]:
    return read_yaml(FOLDER / "units.yaml")


@cache
def source_concepts(source: str) -> SourceConcepts:
    file = describe(source).folder / "concepts.yaml"
    mapped = SourceConcepts(**read_yaml(file))
    if mapped.has_every_concept:
        return mapped.model_copy(update={"items": {concept.name: [concept.name] for concept in concepts()}})
    if unknown := mapped.items.keys() - {concept.name for concept in concepts()}:
        hint = did_you_mean(min(unknown), (concept.name for concept in concepts()))
        raise PeriopError(f"{file}: there is no concept {min(unknown)}. {hint}They are in {FOLDER / 'measurements'}.")
    return mapped


def recorded_ranges(source: str) -> dict[str, tuple[float, float]]:
    """Each item's plausible range, in the unit in which the source records it."""
    mapped, ranges = source_concepts(source), {}
    for concept in concepts():
        for item in mapped.items_of(concept):
            conversion = mapped.conversion(concept, item)
            low, high = sorted((end - conversion.offset) / conversion.scale for end in concept.plausible)
            ranges[item] = low, high
    return ranges


def _concepts_in(file: Path) -> Iterator[Concept]:
    shared = read_yaml(file)
    for name, fields in shared.pop("concepts").items():
        yield Concept(name=name, **shared, **fields)
