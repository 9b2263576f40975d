"""The few samples most likely to show a statistic that was taken across samples.

A trait is the list of samples that share something telling: a column's highest value, which scaling and clipping set;
its commonest, which imputation fills in; or the lack of a result that most samples have. Samples are then picked so
that between them they have as many traits as possible.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from periop.cohorts.spec import CohortSpec
from periop.leakage.blinding import blinded
from periop.leakage.rules import availability, ruled_columns
from periop.sources.schema import TIMELINE_KEY
from periop.sources.staging import Staged
from periop.warehouse import Connection, identifier

BY_FEATURES, BY_GAPS = 28, 12  # samples to run alone
GROUPS, GROUP_SIZE = 8, 16
COMPANY = 64
COMMON_VALUES = 8
HOLDERS = 256  # of one trait, the first few are choice enough
PROFILED = 20_000  # samples whose raw rows are searched for gaps and extremes
CODE_COLUMN = re.compile(r"itemid|track|\w*name")

Trait = NDArray[np.intp]


@dataclass(frozen=True)
class Probes:
    alone: list[int]
    groups: list[list[int]]
    company: list[int]
    """Unusual samples that between them fill every column, for code that cannot run on one sample."""


def choose_probes(db: Connection, spec: CohortSpec, staged: Staged, tables: Collection[str]) -> Probes:
    """Choose by `db`'s `features`, and by the rows known at the prediction time in the `tables` that they read."""
    db.execute("""
        CREATE TEMP TABLE places AS
        SELECT sample_id, row_number() OVER (ORDER BY hash(sample_id), sample_id) - 1 AS place FROM samples
    """)
    ids = db.sql("SELECT sample_id FROM places ORDER BY place").fetchnumpy()["sample_id"]
    values, unusual = _feature_traits(db)
    gaps, extremes = _input_traits(db, spec, staged, tables)
    alone = _cover(values, BY_FEATURES, len(ids))
    alone += _cover(gaps, BY_GAPS, len(ids), taken=alone)
    rest = _cover([*values, *gaps, *extremes], GROUPS * GROUP_SIZE, len(ids), taken=alone)
    return Probes(
        alone=ids[alone].tolist(),
        groups=[ids[rest[start::GROUPS]].tolist() for start in range(min(GROUPS, len(rest)))],
        company=ids[_cover(unusual, min(COMPANY, len(ids) // 2), len(ids))].tolist(),
    )


def _feature_traits(db: Connection) -> tuple[list[Trait], list[Trait]]:
    values, unusual = [], []
    features = db.sql("SELECT * EXCLUDE (sample_id) FROM features")
    for name, kind in zip(features.columns, features.types, strict=True):
        value = f"features.{identifier(name)}"
        value = f"nullif({value}, 'nan')" if kind.id in ("float", "double") else value
        ranks = db.sql(f"""
            SELECT if({value} IS NULL, 0, dense_rank() OVER (ORDER BY {value} NULLS LAST)) AS rank
            FROM places LEFT JOIN features USING (sample_id) ORDER BY places.place
        """).fetchnumpy()["rank"]
        counts = np.bincount(ranks, minlength=2)[1:]
        by_count = np.argsort(-counts, kind="stable") + 1
        shared = [rank for rank in by_count[1:COMMON_VALUES] if counts[rank - 1] * 100 > len(ranks)]
        telling = {0, 1, len(counts), by_count[0], by_count[-1], *shared}
        values += [_holders(ranks == rank) for rank in sorted(telling)]
        is_unusual = (ranks != 0) & (ranks != by_count[0])
        unusual.append(_holders(is_unusual if is_unusual.any() else ranks != 0))
    return values, unusual


def _input_traits(
    db: Connection, spec: CohortSpec, staged: Staged, tables: Collection[str]
) -> tuple[list[Trait], list[Trait]]:
    """Only the input tells an imputed or clipped value from the true ones that equal it, or shows a dropped column."""
    gaps, extremes = [], []
    for profile in _profiles(db, spec, staged, tables):
        for column in profile:
            if column.name.startswith("codes "):
                held = column.to_frame("code").with_row_index().explode("code", empty_as_null=True).drop_nulls()
                for places in held.group_by("code").agg("index").sort("code")["index"]:
                    if len(places) * 2 > len(column):
                        gaps.append(_holders(~np.isin(np.arange(len(column)), places)))
                    else:
                        extremes.append(places.head(HOLDERS).to_numpy().astype(np.intp))
            elif column.name.startswith("has "):
                has = column.fill_null(False).to_numpy()
                gaps += [_holders(~has), _holders(has)]
            elif column.count():
                extreme = column.min() if column.name.startswith("min ") else column.max()
                extremes.append(_holders((column == extreme).fill_null(False).to_numpy()))
    return gaps, extremes


def _profiles(db: Connection, spec: CohortSpec, staged: Staged, tables: Collection[str]) -> Iterator[pl.DataFrame]:
    """For `samples` and each table, a row per sample in the order of `places`: what it has, and how much."""
    rules = availability(staged.source)
    with blinded(db, staged, spec.declared, f"SELECT sample_id FROM places WHERE place < {PROFILED}") as room:
        clones = db.sql("""
            SELECT timeline_id + shift AS timeline FROM rebuild.hidden.clones JOIN places USING (sample_id)
            WHERE NOT is_decoy ORDER BY place
        """).pl()
        for table in ["samples", *sorted(rules.tables.keys() & tables)]:
            kinds: dict[str, str]
            if table == "samples":
                key, samples = "timeline_id", room.table("samples")
                kinds = {name: str(kind) for name, kind in zip(samples.columns, samples.types, strict=True)}
                kinds = {name: kind for name, kind in kinds.items() if name.startswith("declared_")}
            else:
                key = TIMELINE_KEY[staged.source]
                kinds = {name: kind for name, kind in ruled_columns(staged.source, table).items() if name != key}
            parts = [f"{key}::BIGINT AS timeline", 'true AS "has rows"']
            for name, kind in kinds.items():
                parts.append(f'count("{name}") > 0 AS "has {name}"')
                if CODE_COLUMN.fullmatch(name):
                    parts.append(f'list(DISTINCT "{name}") AS "codes {name}"')
                elif kind in ("DOUBLE", "BIGINT", "INTEGER") and not name.endswith("id"):
                    parts += [f'{end}("{name}") AS "{end} {name}"' for end in ("min", "max")]
            profile = room.sql(f"SELECT {', '.join(parts)} FROM {table} GROUP BY {key}").pl()
            timelines = clones.select(pl.col("timeline").cast(pl.Int64))
            yield timelines.join(profile, on="timeline", how="left", maintain_order="left").drop("timeline")


def _holders(has_trait: NDArray[np.bool_]) -> Trait:
    return np.flatnonzero(has_trait)[:HOLDERS].copy()


def _cover(traits: Sequence[Trait], count: int, samples: int, taken: Sequence[int] = ()) -> list[int]:
    """Pick the sample with the most traits not yet shown, and start over once all are."""
    places = np.concatenate([np.empty(0, np.intp), *traits])
    owners = np.repeat(np.arange(len(traits)), [len(trait) for trait in traits])
    is_free = ~np.isin(places, taken)
    is_wanted = ~np.isin(owners, owners[~is_free])
    picked: list[int] = []
    while len(picked) < count and is_free.any():
        if not (is_wanted & is_free).any():
            is_wanted[:] = True
        picked.append(int(np.bincount(places[is_wanted & is_free], minlength=samples).argmax()))
        is_picked = places == picked[-1]
        is_free &= ~is_picked
        is_wanted &= ~np.isin(owners, owners[is_picked])
    return picked
