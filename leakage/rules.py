"""When each raw column could first be known, as `availability/<source>/columns.yaml` says.

This repeats what the event SQL in sources/ says, on purpose: a mistake in either shows as a disagreement.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from periop.cohorts.definition import Declared, Frozen
from periop.errors import PeriopError
from periop.files import read_yaml
from periop.sources.descriptor import describe, registered
from periop.sources.schema import ColumnType, tables

ENTRY_POINT = "periop.availability"
EPOCH = "TIMESTAMP '2100-01-01'"  # offset 0 in the sources that have no dates

PaperTiming = Literal["event_time", "index_diagnoses", "dated_procedures"]
# The cohort's own proof takes the candidate's encounter as given, and its operation from the start of that day.
Allowance = Declared | PaperTiming | Literal["own_encounter", "known_operation", "planned_operation"]


class Rule(Frozen):
    known: str | None = None
    """A SQL expression on the source's own clock. Null means never, and no expression means always."""
    unless: dict[Allowance, str] = Field(default_factory=dict)
    """For a proof that makes one of these allowances, a SQL condition for the rows that count as known anyway.

    It may read `_cut`, and in the cohort's proof the candidate's `_encounter` and `_operated_at`.
    """

    def is_known(self, allowed: Collection[Allowance]) -> str:
        """A SQL condition that is true, and otherwise false or null, if this was known strictly before `_cut`."""
        excepted = [f"({rows})" for allowance, rows in self.unless.items() if allowance in allowed]
        return " OR ".join([f"({self.known}) < _cut", *excepted]) if self.known else "true"


class LateFields(Rule):
    """Columns that are filled in after their row first exists."""

    times: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()
    """Times at which the row begins. Where an allowance shows it early, it seems to begin at the cut."""
    is_certain: bool = True
    """Whether these times are sure to come, as a discharge is and a death is not."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.times, *self.values, *self.starts)


class Lookup(Frozen):
    """Times that a table's rules need from another table of the same timeline."""

    table: str
    by: tuple[str, ...] = ()
    times: dict[str, str]


class TableRule(Rule):
    """When a row first exists, the `columns` it has by then besides its ids, and those that come `later`."""

    columns: tuple[str, ...]
    later: tuple[LateFields, ...] = ()
    lookup: Lookup | None = None

    def late_fields(self) -> dict[str, LateFields]:
        return {column: fields for fields in self.later for column in fields.columns}


class Availability(Frozen):
    unit: Literal["minute", "second"] | None = None
    """What an offset from the epoch counts. Without it, times are timestamps."""
    ids: tuple[str, ...]
    links: tuple[str, ...] = ()
    """Ids that tie one timeline to another."""
    same_stay: str | None = None
    """A query for each timeline `own`, each `other` of its hospital stay, and when on own's clock that `begins`."""
    dictionaries: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Tables about no patient, and their columns."""
    tables: dict[str, TableRule]

    def on_clock(self, timestamp: str) -> str:
        """SQL for a timestamp as the source writes it."""
        return f"epoch({timestamp} - {EPOCH}) / epoch(INTERVAL 1 {self.unit})" if self.unit else timestamp

    def minutes(self, count: str) -> str:
        """SQL for a duration to add to one of the source's times."""
        return {None: f"to_minutes({count})", "minute": count, "second": f"60 * ({count})"}[self.unit]


@cache
def availability(source: str) -> Availability:
    return Availability.model_validate(read_yaml(rules_folder(source) / "columns.yaml"))


@cache
def rules_folders() -> dict[str, Path]:
    return registered(ENTRY_POINT, {*Path(__file__).with_name("availability").glob("*/")})


def rules_folder(source: str) -> Path:
    """It holds columns.yaml, recorded.sql, and a query for each of the source's anchors."""
    folders = rules_folders()
    if source not in folders and (like := describe(source).like):
        return rules_folder(like)
    if source not in folders:
        raise PeriopError(
            f"The source {source} has no availability rules, so nothing built from it can be proved blind. Its package "
            f"must name their folder in the entry point {ENTRY_POINT}."
        )
    return folders[source]


def ruled_columns(source: str, table: str) -> dict[str, ColumnType]:
    """The staged columns of a table that have a rule. No other can be read in a rebuild."""
    rules = availability(source)
    if rule := rules.tables.get(table):
        ruled = {*rules.ids, *rules.links, *rule.columns, *rule.late_fields()}
    else:
        ruled = set(rules.dictionaries.get(table, ()))
    return {column: kind for column, kind in tables(source)[table].columns.items() if column in ruled}
