"""The columns of the feature table. They follow from the dictionary, never from the data."""

from collections.abc import Iterator, Sequence
from fnmatch import filter as matching
from functools import cache
from pathlib import Path
from typing import NamedTuple

from periop.features.conditions import conditions
from periop.files import read_yaml
from periop.sources.concepts.dictionary import Concept, OwnConcept, concepts, medications, source_concepts
from periop.sources.descriptor import Entry, describe

SUMMARIES = ("last", "min", "max", "mean", "count", "trend", "hours_since")
ACTIONS = ("physiotherapy", "nutrition")


class Statistic(NamedTuple):
    feature: str
    code: str
    statistic: str


class Listed(Entry):
    """An entry of table_columns.yaml."""

    codes: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    optional: bool = False


def feature_codes(source: str, own: Sequence[OwnConcept] = ()) -> dict[str, list[str]]:
    """Each feature that the source has, in the table's order, with the codes or code prefixes that it reads."""
    mapped, optional = source_concepts(source).items, describe(source).features
    shown = [concept for concept in concepts() if concept.name in mapped and concept.category != "demographic"]
    measured = {each.feature: [each.code] for concept in (*shown, *own) for each in _statistics_of(concept)}
    known = {feature: prefixes for feature, prefixes in flags(source).items() if prefixes} | measured
    every = listed("categories") | listed("derived")
    entries = {name: entry for name, entry in every.items() if not entry.optional or name in optional}
    for name, entry in entries.items():
        inputs = (feature for pattern in entry.inputs for feature in matching(known, pattern))
        known[name] = sorted({*entry.codes, *(code for feature in inputs for code in known[feature])})
    return {name: known[name] for name in entries} | known


def statistics(own: Sequence[OwnConcept] = ()) -> list[Statistic]:
    """The statistics of single codes, whichever source has them. scores.sql renames the first three."""
    return [
        Statistic("age_last", "demographic/age", "last"),
        Statistic("emergency_last", "declared/emergency", "last"),
        Statistic("surgery_start_hours_since", "encounter/surgery_start", "hours_since"),
        *(statistic for concept in (*concepts(), *own) for statistic in _statistics_of(concept)),
    ]


def reserved_names(source: str, own: Sequence[OwnConcept] = ()) -> set[str]:
    """Those of every source's features, as baselines and external tests know a feature by its name alone."""
    return {*(each.feature for each in statistics(own)), *flags(source), *listed("categories"), *listed("derived")}


def concept_columns(own: Sequence[OwnConcept]) -> list[str]:
    return [each.feature for concept in own for each in _statistics_of(concept)]


def flags(source: str) -> dict[str, list[str]]:
    """Each yes-or-no feature and the code prefixes that make it true. With none, the source cannot tell."""
    described = describe(source)
    return {
        **{f"has_{condition.name}": condition.prefixes(source) for condition in conditions()},
        **{f"on_{name}": [f"medication/{name}"] * described.has_medications for name in medications().classes},
        **{f"had_{name}": [f"action/{name}"] * (f"had_{name}" in described.features) for name in ACTIONS},
    }


@cache
def listed(section: str) -> dict[str, Listed]:
    entries = read_yaml(Path(__file__).with_suffix(".yaml"))[section]
    return {name: Listed(**fields) for name, fields in entries.items()}


def _statistics_of(concept: Concept) -> Iterator[Statistic]:
    for statistic in SUMMARIES if concept.summarised else SUMMARIES[:1]:
        yield Statistic(f"{concept.name}_{statistic}", concept.code, statistic)
