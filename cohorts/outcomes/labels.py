"""Running the outcome SQL that a cohort's labels need, and no other."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

import pyarrow as pa

from periop.cohorts.candidates import columns_of, own_labels
from periop.cohorts.outcomes.parts import Part, Parts, parts_of
from periop.cohorts.spec import CohortSpec, Label
from periop.cohorts.spec_rules import OUTCOMES
from periop.files import read_yaml
from periop.sources.concepts.lookups import create_table
from periop.warehouse import Connection, count_rows, run_sql

FOLDER = Path(__file__).parent

_VENTILATED = {"sepsis", "respiratory_failure", "prolonged_ventilation"}
_ICU = {"icu_readmission", "icu_readmission_or_death"}
# Each source's files in the order they run, with the outcomes that need them. None stands for every coded outcome.
_FILES: dict[str, dict[str, set[str] | None]] = {
    "mimic": {
        "mimic/measurements": {"aki", "cardiac", *_VENTILATED},
        "mimic/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "kdigo_urine": {"aki"},
        "mimic/arrest": {"cardiac", "respiratory_failure"},
        "mimic/ventilation": _VENTILATED,
        "mimic/sepsis": {"sepsis"},
        "mimic/billing": None,
        "mimic/readmission": {"readmission"},
        "icu_admission": {"icu_admission"},
        "icu_readmission": _ICU,
    },
    "eicu": {
        "eicu/measurements": None,
        "eicu/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "kdigo_urine": {"aki"},
        "eicu/ventilation": {"respiratory_failure"},
        "eicu/problems": None,
        "icu_admission": {"icu_admission"},
        "icu_readmission": _ICU,
    },
    "vitaldb": {
        "vitaldb/measurements": {"aki"},
        "vitaldb/kidney": {"aki"},
        "kdigo_creatinine": {"aki"},
        "vitaldb/icu_days": {"icu_stay"},
    },
}
_PART_TYPES = {"label": pa.string(), "outcome": pa.string(), "hours": pa.int32(), "reads_signs": pa.string()}


def create_labelled(db: Connection, spec: CohortSpec, absent_tables: Collection[str]) -> Parts:
    """Over `eligible`, create `labelled`: a row for each sample and each label that is not absent."""
    settings = spec.settings
    run_sql(db, FOLDER / spec.source / "bounds.sql")
    longest = max((label.window_hours or 0 for label in spec.labels.values() if _has_signs(spec, label)), default=0)
    run_sql(db, FOLDER / "courses.sql", longest_window=longest)
    found = parts_of(spec, not count_rows(db, "followed WHERE NOT is_preoperative"), absent_tables)
    schema = pa.schema({name: _PART_TYPES.get(name, pa.bool_()) for name in Part._fields})
    db.from_arrow(pa.Table.from_pylist([part._asdict() for part in found.parts], schema)).to_table("label_outcomes")
    _create_code_lists(db)
    _create_given_labels(db, spec)
    run_sql(
        db,
        FOLDER / "sql_labels.sql",
        binary_labels=[name for name, label in spec.labels.items() if label.kind == "binary"] or [""],
        any_code_counts=settings.any_code_counts,
        coded_events=settings.coded_events or settings.any_code_counts,
        undecided_as=settings.undecided,
    )
    wanted = {part.outcome for part in found.parts}
    timed = {part.outcome for part in found.parts if part.reads_signs != "none"}
    for name, outcomes in _FILES[spec.source].items():
        needed = wanted & set(_codes()) if outcomes is None else timed & outcomes
        if needed and (name != "kdigo_urine" or settings.aki_by_urine):
            run_sql(db, FOLDER / f"{name}.sql")
    for name in ("mortality", "stay", "labels"):
        run_sql(db, FOLDER / f"{name}.sql")
    return found


def _has_signs(spec: CohortSpec, label: Label) -> bool:
    return any(OUTCOMES[spec.source][outcome].is_complication for outcome in label.outcomes)


def _create_given_labels(db: Connection, spec: CohortSpec) -> None:
    db.execute("CREATE TABLE given_labels (sample_id BIGINT, label VARCHAR, value DOUBLE, onset TIMESTAMP)")
    columns = columns_of(db, "eligible")
    for name in own_labels(spec):
        onset = f"onset_{name}" if f"onset_{name}" in columns else "NULL"
        db.execute(f"INSERT INTO given_labels SELECT sample_id, '{name}', label_{name}, {onset} FROM eligible")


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
