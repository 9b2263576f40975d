"""Running the outcome SQL that a cohort's labels need, and no other."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyarrow as pa

from periop.cohorts.spec import CohortSpec, Label
from periop.files import read_yaml
from periop.sources.concepts.lookups import create_table
from periop.warehouse import Connection, run_sql

FOLDER = Path(__file__).parent

_TIMED = {"aki", "sepsis", "cardiac", "respiratory_failure"}
_ICU = {"icu_readmission", "icu_readmission_or_death"}
# Each source's files in the order they run, with the outcomes that need them. None stands for every coded outcome.
_FILES: dict[str, dict[str, set[str] | None]] = {
    "mimic": {
        "mimic/measurements": _TIMED,
        "mimic/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "kdigo_urine": {"aki"},
        "mimic/arrest": {"cardiac"},
        "mimic/ventilation": {"respiratory_failure", "sepsis"},
        "mimic/sepsis": {"sepsis"},
        "mimic/billing": None,
        "mimic/readmission": {"readmission"},
        "icu_readmission": _ICU,
    },
    "eicu": {
        "eicu/measurements": None,
        "eicu/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "kdigo_urine": {"aki"},
        "eicu/ventilation": {"respiratory_failure"},
        "eicu/problems": None,
        "icu_readmission": _ICU,
    },
    "vitaldb": {
        "vitaldb/measurements": {"aki"},
        "vitaldb/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "vitaldb/stays": {"icu_stay", "long_stay"},
    },
}


def create_labelled(db: Connection, spec: CohortSpec, labels: dict[str, Label]) -> None:
    """Over `eligible`, create `labelled`: a row for each sample and each of these labels that has built-in outcomes."""
    parts = [
        {"label": name, "outcome": outcome, "days": label.days}
        for name, label in labels.items()
        for outcome in label.outcomes
    ]
    schema = pa.schema({"label": pa.string(), "outcome": pa.string(), "days": pa.int32()})
    db.from_arrow(pa.Table.from_pylist(parts, schema)).to_table("label_outcomes")
    _create_code_lists(db)
    wanted = {outcome for label in labels.values() for outcome in label.outcomes}
    settings = spec.settings
    windows = [label.days or 0 for label in labels.values() if _TIMED & {*label.outcomes}]
    run_sql(
        db,
        FOLDER / "followed.sql",
        source=spec.source,
        longest_window=max(windows, default=0),
        any_code_counts=settings.any_code_counts,
        coded_events=settings.coded_events or settings.any_code_counts,
    )
    timed = wanted - _TIMED if settings.any_code_counts else wanted
    for name, outcomes in _FILES[spec.source].items():
        needed = wanted & set(_codes()) if outcomes is None else timed & outcomes
        if needed and (name != "kdigo_urine" or settings.aki_by_urine):
            run_sql(db, FOLDER / f"{name}.sql")
    for name in ("signs", "mortality", "stay", "labels"):
        run_sql(db, FOLDER / f"{name}.sql")


def _create_code_lists(db: Connection) -> None:
    create_table(db, "outcome_codes", list(_prefixes()))
    patterns = (
        {"outcome": outcome, "acute": entry["eicu"], "chronic": entry.get("eicu_chronic")}
        for outcome, entry in _codes().items()
        if "eicu" in entry
    )
    create_table(db, "outcome_patterns", list(patterns))
    items = read_yaml(FOLDER / "items.yaml").items()
    create_table(db, "label_items", [{"meaning": meaning, "itemid": item} for meaning, ids in items for item in ids])


def _prefixes() -> Iterator[dict[str, object]]:
    for outcome, entry in _codes().items():
        lists = {"acute": entry, "chronic": entry.get("chronic", {}), "ignored": entry.get("ignored", {})}
        for meaning, codes in lists.items():
            for version in (9, 10):
                for prefix in codes.get(f"icd{version}", "").split():
                    yield {
                        "outcome": outcome,
                        "icd_version": version,
                        "prefix": prefix,
                        "meaning": meaning,
                        "recurs": entry.get("recurs", False),
                    }


@cache
def _codes() -> dict[str, dict]:
    return read_yaml(FOLDER / "codes.yaml")
