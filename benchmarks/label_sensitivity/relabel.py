"""A release's own samples, labelled again from the dump under each reading."""

import json
from pathlib import Path

import polars as pl

from periop.benchmarks.label_sensitivity.readings import READINGS, RELEASED, Reading
from periop.cohorts.build import build_cohort
from periop.cohorts.outcomes.parts import UntimedLabel, parts_of
from periop.cohorts.spec import CohortSpec
from periop.errors import PeriopError
from periop.releases.release import Release
from periop.sources.staging import Staged
from periop.warehouse import connect

IDENTITY = ("sample_id", "subject_id", "encounter_id", "prediction_time")


def column(reading: str, label: str) -> str:
    return f"{reading}/{label}"


def binary_labels(release: Release) -> list[str]:
    return [label for label, kind in release.manifest.labels.items() if kind == "binary"]


def relabel(release: Release, staged: Staged, scratch: Path) -> tuple[pl.DataFrame, dict[str, str]]:
    """sample_id and a `column` for each reading that changes a label. The notes say why others have none."""
    spec, labels = release.manifest.spec, binary_labels(release)
    released = release.all.samples
    _check_same(release, _samples(spec, staged, scratch), [*IDENTITY, *(f"label_{label}" for label in labels)])
    columns = {column(RELEASED, label): released[f"label_{label}"] for label in labels}
    notes: dict[str, str | None] = {}
    for reading in READINGS:
        samples, reasons = _read(release, reading, staged, scratch)
        for label in labels:
            name = column(reading.name, label)
            if label in reasons:
                notes[name] = reasons[label]
            elif samples[f"label_{label}"].equals(released[f"label_{label}"]):
                notes[name] = "changes nothing in this data"
            else:
                columns[name] = samples[f"label_{label}"]
                notes[name] = reading.remark(spec, spec.labels[label].outcomes)
    return pl.DataFrame({"sample_id": released["sample_id"], **columns}), {"notes": json.dumps(notes)}


def _read(release: Release, reading: Reading, staged: Staged, scratch: Path) -> tuple[pl.DataFrame, dict[str, str]]:
    """The samples under one reading, and why it gives no value to some labels. One refusal does not stop the rest."""
    own, labels = release.manifest.spec, binary_labels(release)
    reasons = {label: reason for label in labels if (reason := reading.why_not(own, label))}
    spec = reading.applied_to(own)
    if spec.settings.timed_only:  # the dump may lack the tables that hold the timed evidence
        for label, reason in parts_of(spec, True, staged.absent).absent.items():
            reasons.setdefault(label, f"does not apply: {reason[0].lower()}{reason[1:].rstrip('.')}")
    while set(labels) - set(reasons):
        try:
            samples = _samples(spec, staged, scratch)
        except UntimedLabel as refusal:
            reasons[refusal.label] = f"refused: billing codes have no time, and {refusal.cause}"
            kept = {name: label for name, label in spec.labels.items() if name != refusal.label}
            spec = spec.model_copy(update={"labels": kept})
        else:
            _check_same(release, samples, list(IDENTITY))
            return samples, reasons
    return pl.DataFrame(), reasons


def _samples(spec: CohortSpec, staged: Staged, scratch: Path) -> pl.DataFrame:
    """The splits made here are thrown away, so they are not balanced on labels that a reading may lack."""
    settings = spec.settings.changed({"split": {"stratify": (), "repeats": 1}})
    with connect(scratch) as db:
        build_cohort(db, spec.model_copy(update={"settings": settings}), staged)
        return db.sql("FROM samples ORDER BY sample_id").pl()


def _check_same(release: Release, samples: pl.DataFrame, columns: list[str]) -> None:
    for name in columns:
        if name not in samples.columns or not samples[name].equals(release.all.samples[name]):
            raise PeriopError(
                f"{release.cohort} {release.version}: this dump no longer gives the release's {name}, so its labels "
                "cannot be read another way. Build the release again, from SQL that gives the same rows each time."
            )
