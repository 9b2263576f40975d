"""A sample's features must be the same when other patients are absent."""

import math
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from polars.exceptions import PanicException

from periop.leakage.auditing.code import EVENTS, RESULT, AuditedCode
from periop.leakage.auditing.probes import Probes
from periop.leakage.blinding import unblinded
from periop.leakage.comparison import TOLERANCE, WHOLE_ROW
from periop.leakage.rules import availability, ruled_columns
from periop.sources.descriptor import describe
from periop.warehouse import Connection, count_rows, identifier

COMPANY_SIZES = (0, 1, 4, 16, 64)
PATIENCE = 6  # failures in a row after which a size of company is given up

SampleRows = dict[int, dict[str, Any]]


@dataclass
class Subsets:
    """What the runs on a few samples showed."""

    changed: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    compared: set[int] = field(default_factory=set)
    sizes: list[int] = field(default_factory=list)
    dropped: set[str] = field(default_factory=set)
    """Columns that a run lacked though one of its samples has a value there."""
    errors: list[str] = field(default_factory=list)
    untried: int = 0
    """Chosen samples on which the code failed in any company."""


def run_on_subsets(db: Connection, code: AuditedCode, probes: Probes) -> Subsets:
    """Run the code on each sample of `probes.alone` and each group, and compare with `db`'s `features`."""
    found, failures = Subsets(), Counter[tuple[bool, int]]()
    pool = sorted({*probes.alone, *probes.company, *(sample for group in probes.groups for sample in group)})
    real, real_floats = _rows(db, f"features WHERE sample_id IN {pool}")
    columns = [name for name in db.table("features").columns if name != "sample_id"]
    everyone, copied = count_rows(db, "samples"), {*code.files.tables, *[EVENTS] * code.reads_events}

    def ran(samples: Sequence[int]) -> bool:
        with _room(db, code, samples) as room, warnings.catch_warnings(action="ignore"):
            try:
                code.build(room, copied)
            except (Exception, PanicException) as error:  # noqa: BLE001 (on a few samples it may fail in any way)
                found.errors.append(f"{type(error).__name__}: {error}".removeprefix("PeriopError: ").splitlines()[0])
                return False
            rows, floats = _rows(db, RESULT)
            _compare(found, samples, real, columns, rows, db.table(RESULT).columns, real_floats | floats)
        found.sizes.append(len(samples))
        return True

    with _pool(db, code, pool, copied):
        for turn, chosen in enumerate([*([sample] for sample in probes.alone), *probes.groups]):
            if code.files.patient_data:
                break
            for size in COMPANY_SIZES:
                # A small company takes turns, as any one of them may happen to share the cohort's median.
                start = turn % 8 if size < 16 else 0
                samples = sorted({*chosen, *(probes.company * 2)[start : start + size]})
                attempt = (len(chosen) > 1, size)
                if len(samples) < everyone and failures[attempt] < PATIENCE:
                    if ran(samples):
                        failures[attempt] = -len(pool)  # it can work, so it is always worth a try
                        break
                    failures[attempt] += 1
    found.untried = len({*probes.alone, *(sample for group in probes.groups for sample in group)} - found.compared)
    return found


@contextmanager
def _pool(db: Connection, code: AuditedCode, samples: Sequence[int], copied: set[str]) -> Iterator[None]:
    """One pass over each table that the code reads, so that no later run costs more in a larger dump."""
    source = code.staged.source
    rules = availability(source)
    db.execute("ATTACH ':memory:' AS pool")
    try:
        with unblinded(db, code.staged) as room:
            room.execute(f"CREATE TABLE pool.main.samples AS FROM samples WHERE sample_id IN {list(samples)}")
        if code.reads_events:
            db.execute(f"CREATE TABLE pool.main.{EVENTS} AS FROM {EVENTS} WHERE sample_id IN {list(samples)}")
        with db.cursor() as pool:
            pool.execute("CREATE SCHEMA pool.staged; USE pool.staged")
            code.staged.attach(pool)
            for name in [*rules.dictionaries, *rules.tables]:
                columns = ", ".join(map(identifier, ruled_columns(source, name)))
                rows = f"SELECT {columns} FROM pool.staged.{name}"
                if name in rules.tables:
                    rows += f" WHERE {describe(source).timeline} IN (SELECT timeline_id FROM pool.main.samples)"
                pool.execute(f"CREATE {'TABLE' if name in copied else 'VIEW'} pool.main.{name} AS {rows}")
        yield
    finally:
        db.execute("DETACH pool")


@contextmanager
def _room(db: Connection, code: AuditedCode, samples: Sequence[int]) -> Iterator[Connection]:
    """The real rows of these samples' timelines, and of no other. Unlike a blinded room, it has no decoys."""
    rules, key = availability(code.staged.source), describe(code.staged.source).timeline
    db.execute("ATTACH ':memory:' AS rebuild")
    try:
        with db.cursor() as room:
            room.execute(f"""
                USE rebuild.main;
                CREATE TABLE samples AS FROM pool.main.samples WHERE sample_id IN {list(samples)};
                CREATE TABLE timelines AS SELECT timeline_id FROM samples
            """)
            timelines = [timeline for (timeline,) in room.execute("FROM timelines").fetchall()]
            for name in [*rules.dictionaries, *rules.tables]:
                own = f"WHERE {key} IN {timelines}" if name in rules.tables else ""
                room.execute(f"CREATE VIEW {name} AS FROM pool.main.{name} {own}")
            if code.reads_events:
                room.execute(f"CREATE VIEW {EVENTS} AS FROM pool.main.{EVENTS} WHERE sample_id IN {list(samples)}")
            yield room
    finally:
        db.execute("DETACH rebuild")


def _rows(db: Connection, relation: str) -> tuple[SampleRows, set[str]]:
    """Each sample's values, and the columns that hold 32-bit floats."""
    table = db.sql(f"FROM {relation}").to_arrow_table()
    table = table.rename_columns([_plain(name) for name in table.column_names])
    floats = {column.name for column in table.schema if re.search(r"\bfloat\b", str(column.type))}
    return {row.pop("sample_id"): row for row in table.to_pylist()}, floats


def _plain(column: str) -> str:
    """One-hot encoding names a column asa_2.0 if some sample has no ASA class, and asa_2 if none lacks it."""
    return column.removesuffix(".0")


def _compare(
    found: Subsets,
    samples: Sequence[int],
    real: SampleRows,
    real_columns: Sequence[str],
    rows: SampleRows,
    columns: Sequence[str],
    floats: set[str],
) -> None:
    """A pivot or a one-hot encoding has columns only for the values at hand, so a missing column counts as blank."""
    found.compared.update(samples)
    names = {_plain(name): name for name in (*columns, *real_columns)}
    for sample in samples:
        if (sample in real) != (sample in rows):
            found.changed[WHOLE_ROW].add(sample)
            continue
        old, new = real.get(sample, {}), rows.get(sample, {})
        for name in old.keys() | new.keys():
            if name not in new:
                if not _is_blank(old[name]):
                    found.dropped.add(names[name])
            elif name not in old:
                if not _is_blank(new[name]):  # other patients decided that the cohort has no such column
                    found.changed[names[name]].add(sample)
            elif not _is_same(old[name], new[name], TOLERANCE["float" if name in floats else "double"]):
                found.changed[names[name]].add(sample)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _is_blank(value: object) -> bool:
    return _is_missing(value) or value == 0


def _is_same(old: Any, new: Any, tolerance: float) -> bool:
    """Types may differ, as libraries infer them from the rows at hand: 2, 2.0 and "2.0" are one value."""
    if _is_missing(old) or _is_missing(new):
        return _is_missing(old) and _is_missing(new)
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_is_same(old.get(key), new.get(key), tolerance) for key in old.keys() | new.keys())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(_is_same(a, b, tolerance) for a, b in zip(old, new, strict=True))
    if isinstance(old, float | Decimal) or isinstance(new, float | Decimal):
        try:
            return math.isclose(float(old), float(new), rel_tol=tolerance, abs_tol=tolerance)
        except (TypeError, ValueError):
            return False
    return _plain(str(old)) == _plain(str(new))
