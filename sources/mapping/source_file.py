"""source.yaml: the user's own names for periop's tables, columns, tests, units, drugs and operations."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from periop.errors import PeriopError
from periop.files import fingerprint
from periop.nearest import did_you_mean
from periop.sources.descriptor import Entry, describe
from periop.sources.mapping import vocabulary
from periop.sources.spec_file import Place, SpecFile

FILE = "source.yaml"

Patterns = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Hours = Annotated[float, Field(ge=0, le=24 * 365)]


class TableMapping(Entry):
    file: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    """The user's name for each of periop's."""


class OperationsMapping(TableMapping):
    findings: dict[str, str] = Field(default_factory=dict)
    """Further columns, each a test or a condition that was known before the operation."""


class MeasurementsMapping(TableMapping):
    delay_hours: Hours = 6  # as report_delay() in event_macros.sql


class MedicationsMapping(TableMapping):
    delay_hours: Hours = 4  # as bedside_delay()


class DiagnosesMapping(TableMapping):
    known_on_admission: bool = False
    """Whether a diagnosis that is stamped with its admission was really known then, as on a problem list."""


class EventRoles(Entry):
    """Which codes of a MEDS dataset mean what."""

    admission: Patterns = ()
    discharge: Patterns = ()
    elective: Patterns = ()
    emergency: Patterns = ()
    icu: Patterns = ()
    operation: Patterns = ()
    female: Patterns = ()
    male: Patterns = ()
    medication: Patterns = ()


class SourceMapping(Entry):
    operations: OperationsMapping = OperationsMapping()
    measurements: MeasurementsMapping = MeasurementsMapping()
    medications: MedicationsMapping = MedicationsMapping()
    diagnoses: DiagnosesMapping = DiagnosesMapping()
    events: EventRoles = EventRoles()
    # From here on, each key is a value in the data, and leads to periop's word for it.
    tests: dict[str, str] = Field(default_factory=dict)
    units: dict[str, str] = Field(default_factory=dict)
    drugs: dict[str, str] = Field(default_factory=dict)
    procedures: dict[str, str] = Field(default_factory=dict)
    sex: dict[str, str] = Field(default_factory=dict)
    emergency: dict[str, str] = Field(default_factory=dict)
    yes_no: dict[str, str] = Field(default_factory=dict)
    asa: dict[str, str] = Field(default_factory=dict)
    systems: dict[str, str] = Field(default_factory=dict)


class SourceFile:
    """The folder's source.yaml, checked. A folder that has none uses periop's own names."""

    def __init__(self, source: str, folder: Path, may_lack: tuple[str, ...] = ()) -> None:
        self.path = folder / FILE
        self.may_lack = may_lack  # columns that only the labels need
        self._file = SpecFile(self.path) if self.path.exists() else None
        self.mapping = self._file.validated(SourceMapping) if self._file else SourceMapping()
        self.conditions = describe(source).conditions.keys()
        for kind in vocabulary.KINDS:
            self._check_values(kind)
        for column, meaning in self.mapping.operations.findings.items():
            if meaning not in self.conditions:
                self._check_test(("operations", "findings", column), meaning, self.conditions)
                concept, unit = vocabulary.concept_and_unit(meaning)
                if not vocabulary.conversion(concept, unit):
                    remedy = f"Add it, as in `{concept} in {vocabulary.concept_units()[concept]}`"
                    raise self.error(("operations", "findings", column), f"this column's unit is unknown. {remedy}")

    @property
    def digest(self) -> str:
        """Of what it means. Its comments, its order and the files' names and formats make no difference."""
        names = {table: {"file"} for table in ("operations", "measurements", "medications", "diagnoses")}
        roles = sorted(self.mapping.events.model_fields_set)  # an empty list is not the same as none
        return fingerprint(self.mapping.model_dump(exclude=names), roles, length=12)

    def meanings(self, kind: str) -> dict[str, str]:
        return {vocabulary.folded(name): meaning for name, meaning in getattr(self.mapping, kind).items()}

    def error(self, place: Place, reason: str) -> PeriopError:
        if self._file:
            return self._file.error(place, reason)
        return PeriopError(f"{self.path} is needed, for {'.'.join(map(str, place))}: {reason}. `periop map` drafts it.")

    def _check_values(self, kind: str) -> None:
        for name, meaning in getattr(self.mapping, kind).items():
            if self.meanings(kind)[vocabulary.folded(name)] != meaning:
                raise self.error((kind, name), "this is given again in other capitals, with another meaning. Keep one")
            if kind == "tests" and meaning != vocabulary.IGNORE:
                self._check_test((kind, name), meaning)
            elif kind == "units":
                self._require((kind, name), vocabulary.folded(meaning), vocabulary.choices(kind))
            else:
                self._require((kind, name), meaning, vocabulary.choices(kind))

    def _check_test(self, place: Place, meaning: str, others: Collection[str] = ()) -> None:
        concept, unit = vocabulary.concept_and_unit(meaning)
        self._require(place, concept, [*vocabulary.concept_units(), *others])
        if unit and not vocabulary.conversion(concept, unit):
            units = ", ".join(vocabulary.conversions(concept))
            raise self.error(place, f"periop cannot convert {concept} from {unit}. Choose from: {units}")

    def _require(self, place: Place, word: str, known: Collection[str]) -> None:
        if word not in known:
            few = f"Choose from: {', '.join(sorted(known))}"
            remedy = few if len(known) < 10 else "`periop map --choices` lists those it knows"
            raise self.error(place, f"periop does not know {word!r}. {did_you_mean(word, known)}{remedy}")
