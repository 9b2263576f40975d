"""What each measured concept means and where each source keeps it, read from the YAML files beside this one."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from periop.files import read_yaml
from periop.sources.schema import Source

FOLDER = Path(__file__).parent


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Conversion(Entry):
    """The units that a source writes for an item; value * scale + offset is in the concept's unit."""

    units: list[str]
    scale: float = 1
    offset: float = 0


class Concept(Entry):
    name: str
    category: str
    fluid: str | None = None
    unit: str
    plausible: tuple[float, float]  # both ends included; other values are left out and counted
    summarised: bool = False  # measured often enough for a range, mean, count and trend
    mimic: dict[str, str | None] = {}  # itemid and its expected label, or a result name of the omr table
    eicu: list[str] = []  # lab names, nurses' labels and column names
    vitaldb: list[str] = []  # lab names, track names and column names
    recorded_in: dict[str, Conversion] = {}  # the items that are not recorded in `unit`

    @property
    def code(self) -> str:
        return f"{self.category}/{self.name}"

    def items(self, source: Source) -> list[str]:
        return list(getattr(self, source))

    def conversion(self, item: str) -> Conversion:
        return self.recorded_in.get(item, Conversion(units=[self.unit]))


class MedicationClass(Entry):
    names: list[str]
    hicl: list[int] = []
    inhaled: bool = False


class Medications(Entry):
    local: list[str]
    inhaled: list[str]
    classes: dict[str, MedicationClass]


@cache
def concepts() -> tuple[Concept, ...]:
    """Every measured concept, in a fixed order."""
    return tuple(concept for file in sorted(FOLDER.glob("measurements/*.yaml")) for concept in _concepts_in(file))


@cache
def medications() -> Medications:
    return Medications(**read_yaml(FOLDER / "medications.yaml"))


@cache
def word_lists(name: str) -> dict[str, list[str]]:
    """One of the plain files: `units`, `care_units` or `history`."""
    return read_yaml(FOLDER / f"{name}.yaml")


def _concepts_in(file: Path) -> Iterator[Concept]:
    shared = read_yaml(file)
    for name, fields in shared.pop("concepts").items():
        yield Concept(name=name, **shared, **fields)
