"""The labels and features that two releases share, and why each other one is dropped."""

from typing import NamedTuple

import polars as pl

from periop.features.table_columns import concept_columns, feature_codes
from periop.releases.release import Release
from periop.sources.concepts.dictionary import OwnConcept


class SharedFeature(NamedTuple):
    name: str
    is_used: bool
    is_in_both: bool  # as a column, whatever it holds
    is_in_one: bool  # whether just one of the releases holds anything in it
    fault: str | None
    trained: float | None  # the share of samples that have a value
    tested: float | None  # for a category, a value that the trained release has too


def compare_labels(trained: Release, tested: Release) -> dict[str, str | None]:
    """Each label of either release, with the reason if it is dropped. They are matched by name."""
    ours, theirs = trained.manifest, tested.manifest

    def fault(label: str) -> str | None:
        for each in (ours, theirs):
            if label not in each.labels:
                reason = (each.spec.unsupported_labels | each.summary.absent_labels).get(label)
                return f"not in {each.cohort}" + (f" ({reason})" if reason else "")
            if label in each.profile.never_known:
                return f"unknown for every sample of {each.cohort}"
        if ours.labels[label] != theirs.labels[label]:
            return f"of kind {ours.labels[label]} in {ours.cohort}, and {theirs.labels[label]} in {theirs.cohort}"
        if ours.summary.class_cuts.get(label) != theirs.summary.class_cuts.get(label):
            return "its classes are cut at other lengths of stay in each"
        return None

    return {label: fault(label) for label in ours.labels | theirs.labels}


def in_other_units(trained: Release, tested: Release) -> list[tuple[OwnConcept, str]]:
    """The user's concepts that have one name and two units, each with the reason for dropping it."""
    return [
        (own, f"in {own.unit} in {trained.cohort}, and in {other.unit} in {tested.cohort}")
        for own in trained.manifest.spec.own_concepts
        for other in tested.manifest.spec.own_concepts
        if own.name == other.name and own.unit != other.unit
    ]


def compare_features(trained: Release, tested: Release) -> list[SharedFeature]:
    """Each feature of either release. No label is read."""
    ours, theirs = (release.all.features.drop("sample_id") for release in (trained, tested))
    held = {trained.cohort: _held(trained), tested.cohort: _held(tested)}
    units = {name: why for concept, why in in_other_units(trained, tested) for name in concept_columns([concept])}
    features = []
    for name in dict.fromkeys([*ours.columns, *theirs.columns]):
        own, other = (table.get_column(name, default=None) for table in (ours, theirs))
        blank_in, fault = [cohort for cohort in held if name not in held[cohort]], None
        if own is None or other is None:
            fault = f"not in {trained.cohort if own is None else tested.cohort}"
        elif name in units:
            fault = units[name]
        elif blank_in:
            fault = f"blank or 0 throughout {' and '.join(blank_in)}"
        elif (own.dtype == pl.String) != (other.dtype == pl.String):
            fault = "text in one cohort, and a number in the other"
        elif own.dtype == pl.String:
            other = other.set(~other.is_in(own.drop_nulls().unique().implode()).fill_null(False), None)
            fault = None if other.count() else "no category is in both"
        shares = (None if column is None else column.count() / len(column) for column in (own, other))
        is_in_both = own is not None and other is not None
        features.append(SharedFeature(name, not fault, is_in_both, len(blank_in) == 1, fault, *shares))
    return features


def _held(release: Release) -> set[str]:
    """The features that hold something."""
    reads, codes = feature_codes(release.manifest.spec.source), {*release.codes["code"]}

    def holds(known: pl.Series) -> bool:
        if known.name.endswith("_hours_since"):  # undated results all get one time, just before the prediction
            return known.n_unique() > 1
        # A column of 0 holds something only if that was recorded, as `emergency` is in an elective cohort.
        return known.dtype == pl.String or (known != 0).any() or bool(codes & {*reads.get(known.name, ())})

    return {column.name for column in release.all.features if column.count() and holds(column.drop_nulls())}
