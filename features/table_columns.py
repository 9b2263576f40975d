"""The columns of the feature table. They follow from the dictionary, never from the data."""

from collections.abc import Iterator
from fnmatch import filter as matching
from functools import cache
from pathlib import Path
from typing import NamedTuple

from periop.features.conditions import conditions
from periop.files import read_yaml
from periop.sources.concepts.dictionary import Concept, Entry, concepts, medications
from periop.sources.schema import Source

SUMMARIES = ("last", "min", "max", "mean", "count", "trend", "hours_since")


class Statistic(NamedTuple):
    feature: str
    code: str
    statistic: str


class Listed(Entry):
    """An entry of table_columns.yaml."""

    codes: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ("mimic", "eicu", "vitaldb")


def feature_codes(source: Source) -> dict[str, list[str]]:
    """Each feature that the source has, in the table's order, with the codes or code prefixes that it reads."""
    shown = [concept for concept in concepts() if concept.items(source) and concept.category != "demographic"]
    measured = {each.feature: [each.code] for concept in shown for each in _statistics_of(concept)}
    known = {feature: prefixes for feature, prefixes in flags(source).items() if prefixes} | measured
    entries = {
        name: entry for name, entry in (listed("categories") | listed("derived")).items() if source in entry.sources
    }
    for name, entry in entries.items():
        inputs = (feature for pattern in entry.inputs for feature in matching(known, pattern))
        known[name] = sorted({*entry.codes, *(code for feature in inputs for code in known[feature])})
    return {name: known[name] for name in entries} | known


def statistics() -> list[Statistic]:
    """The statistics of single codes, whichever source has them. scores.sql renames the first three."""
    return [
        Statistic("age_last", "demographic/age", "last"),
        Statistic("emergency_last", "declared/emergency", "last"),
        Statistic("surgery_start_hours_since", "encounter/surgery_start", "hours_since"),
        *(statistic for concept in concepts() for statistic in _statistics_of(concept)),
    ]


def flags(source: Source) -> dict[str, list[str]]:
    """Each yes-or-no feature and the code prefixes that make it true. With none, the source cannot tell."""
    return {
        **{f"has_{condition.name}": condition.prefixes(source) for condition in conditions()},
        **{f"on_{name}": [f"medication/{name}"] if source != "vitaldb" else [] for name in medications().classes},
        **{f"had_{name}": [f"action/{name}"] if source == "mimic" else [] for name in ("physiotherapy", "nutrition")},
    }


@cache
def listed(section: str) -> dict[str, Listed]:
    entries = read_yaml(Path(__file__).with_suffix(".yaml"))[section]
    return {name: Listed(**fields) for name, fields in entries.items()}


def _statistics_of(concept: Concept) -> Iterator[Statistic]:
    for statistic in SUMMARIES if concept.summarised else SUMMARIES[:1]:
        yield Statistic(f"{concept.name}_{statistic}", concept.code, statistic)
