"""What a source can do, as its folder's descriptor.yaml says. Shared code asks this, and names no source."""

from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from periop.errors import PeriopError
from periop.files import read_yaml
from periop.nearest import did_you_mean

FILE = "descriptor.yaml"


class Entry(BaseModel):
    """A part of one of the package's data files."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Outcome(Entry):
    kind: Literal["binary", "days"] = "binary"
    sql: tuple[str, ...] = ()
    """The files that find it, in order: each in the source's outcomes/, or else in cohorts/outcomes/."""
    windowed: bool = True
    """Whether it takes `days` or `hours`."""
    is_complication: bool = False
    """Whether a sign in the gap around the operation may be the operation's reason."""
    is_staged: bool = False
    evidence: Literal["timed", "untimed", "both"] = "timed"
    """Untimed evidence counts only before the operation, for a window to discharge or of 30 days or more."""
    timed_evidence: str = ""
    """What is left without the untimed kind, in words."""
    at_home: bool = False
    """Whether a patient is still at risk after discharge, given a window."""
    from_discharge: bool = False
    """Whether its window starts at discharge."""
    needs: tuple[str, ...] = ()
    """Optional tables without which it cannot be told."""
    reads: tuple[str, ...] = ()
    """Optional tables that add evidence."""
    timed_needs: tuple[str, ...] = ()
    """Those of `reads` without which its timed evidence could never show."""
    note: str = ""
    """For the card of any cohort that has it."""


class Recordings(Entry):
    """One file per timeline, summarised into a table."""

    table: str
    per: str
    """The table that has a row for each recording expected."""
    suffix: str
    reader: str
    """`module:function`, from a file and its timeline's id to an Arrow table."""


class Download(Entry):
    """A data set on PhysioNet."""

    path: str
    licence: str | None = None
    """That of an open one. The others need credentials."""


class Overlap(Entry):
    """The patients that are in another source too."""

    patients: str
    """A query for their `subject_id`, over the raw tables."""
    criterion: str
    """The name of the criterion by which a cohort leaves them out."""


class Descriptor(Entry):
    name: str
    folder: Path
    like: str | None = None
    """Another source, whose folder, availability rules and other keys serve for this one too."""
    title: str
    setting: str
    """Where its patients come from, as a sentence."""
    timeline: str
    """The column of every table about patients that names the unit whose events can be put in order."""
    follow_up_ends: str | None = None
    """When, in words, if it has no dates. With dates, follow-up goes on after discharge."""
    years_from: str | None = None
    """The column behind `encounters.year_shift`, if its patients can be put in order for a split by time."""
    has_billing_codes: bool = False
    has_medications: bool = False
    lists_operations: bool = False
    """Whether an encounter can have several, in a table `operations`."""
    anchors: tuple[str, ...] = ()
    always_declared: tuple[str, ...] = ()
    """The declared exceptions that its events show whatever a spec says."""
    outcomes: dict[str, Outcome]
    unsupported_outcomes: dict[str, str] = {}
    features: tuple[str, ...] = ()
    """The optional ones that it has."""
    conditions: dict[str, tuple[str, ...]] = {}
    """The prefixes of its own event codes that show each chronic condition."""
    icd_conditions: Literal["all", "listed", "none"] = "none"
    """Which conditions its ICD codes can show too."""
    counts: dict[str, str] = {}
    """Queries for the card, over `encounters`, `icu_stays` and `eligible`."""
    overlaps: dict[str, Overlap] = {}
    """By the other source's name."""
    recordings: Recordings | None = None
    stager: str | None = None
    """`module:function` that does the work of `stage`, if its tables are not simply files of those names."""
    opener: str | None = None
    """`module:function` with which the mapping's stager finds the user's own files."""
    if_absent: dict[str, str] = {}
    """Why a label is absent, for each of the outcomes' `needs` that is not a table."""
    cohort_needs: dict[str, str] = {}
    """For a cohort, one of those without which it is built only if it is named."""
    downloads: dict[str, Download] = {}

    @property
    def has_dates(self) -> bool:
        return self.follow_up_ends is None


@cache
def describe(source: str) -> Descriptor:
    if source not in source_folders():
        raise PeriopError(
            f"There is no source {source!r}. {did_you_mean(source, source_folders())}Choose from "
            f"{', '.join(source_folders())}, or install the package that provides it."
        )
    folder = source_folders()[source]
    own = read_yaml(folder / FILE)
    shared = dict(describe(own["like"])) if "like" in own else {"folder": folder}
    if "like" in own:
        own["outcomes"] = shared["outcomes"] | own.get("outcomes", {})
    try:
        return Descriptor(**shared | own | {"name": source})
    except ValidationError as error:
        first = error.errors()[0]
        raise PeriopError(f"{folder / FILE}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def title_of(source: str) -> str:
    """A release can outlive the package that provided its source."""
    return describe(source).title if source in source_folders() else source


@cache
def source_folders() -> dict[str, Path]:
    return registered("periop.sources", {file.parent for file in Path(__file__).parent.glob(f"*/{FILE}")})


def registered(group: str, built_in: set[Path]) -> dict[str, Path]:
    """The built-in folders by name, then those of the packages that other distributions name in this entry point."""
    folders = {folder.name: folder for folder in sorted(built_in)}
    for point in sorted(entry_points(group=group), key=lambda point: point.name):
        paths = list(getattr(point.load(), "__path__", ()))
        if point.name in folders or not paths:
            cause = "has a name that is taken" if point.name in folders else "is not a package"
            raise PeriopError(
                f"The entry point {point.name} = {point.value} of {group} {cause}. Change or uninstall it."
            )
        folders[point.name] = Path(paths[0])
    return folders
