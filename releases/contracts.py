"""The schema and range contracts of a release, as Great Expectations suites.

Great Expectations reads only pandas. So that it covers every row in bounded memory, DuckDB first reduces the tables
to column types, rows per sample and extremes.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from periop.cohorts.definition import CohortSpec
from periop.leakage.result import CheckResult, verdict
from periop.sources.concepts.dictionary import concepts
from periop.warehouse import Connection, identifier, run_sql

if TYPE_CHECKING:
    from great_expectations.core.batch_definition import BatchDefinition
    from pandas import DataFrame

LABEL_BOUNDS = {"binary": (0, 1), "class": (0, 2), "days": (0, 3650)}
AGE_BOUNDS = (0, 130)
NAMES_SHOWN = 5
ONE_CONTEXT = Lock()  # Great Expectations keeps its context, and the batch being validated, in globals


def contract_checks(db: Connection, spec: CohortSpec) -> list[CheckResult]:
    """Over the views of `attach_release`."""
    db.register("bounds", _bounds(spec))
    db.register("column_extremes", _column_extremes(db))
    days = [f"label_{name}" for name, label in spec.labels.items() if label.kind == "days"]
    run_sql(db, Path(__file__).with_suffix(".sql"), day_labels=["", *days])
    columns, samples, extremes = (db.execute(f"FROM contract_{name}").df() for name in ("columns", "samples", "ranges"))
    with ONE_CONTEXT:
        return _verdicts(columns, samples, extremes)


def _verdicts(columns: DataFrame, samples: DataFrame, extremes: DataFrame) -> list[CheckResult]:
    from great_expectations import expectations as expect

    def at_least(a: str, b: str) -> Any:
        return expect.ExpectColumnPairValuesAToBeGreaterThanB(column_A=a, column_B=b, or_equal=True)

    types = {"columns of the wrong type": expect.ExpectColumnPairValuesToBeEqual(column_A="found", column_B="promised")}
    keys = {
        f"samples without exactly one row in {table}": expect.ExpectColumnValuesToBeInSet(
            column=f"rows_in_{table}", value_set=[1]
        )
        for table in ("samples", "features")
    }
    ranges = {"below their range": at_least("least", "low"), "above their range": at_least("high", "greatest")}
    schema_faults = _validate(columns, types) | _validate(samples, keys)
    return [
        verdict("schema_contract", schema_faults, "Columns have their promised types, and each sample has one row."),
        verdict("range_contract", _validate(extremes, ranges), "Every value is finite and plausible."),
    ]


def _validate(rows: DataFrame, expectations: dict[str, Any]) -> dict[str, int]:
    """How many rows break each expectation. Rows that have a `name` are named."""
    from great_expectations import ExpectationSuite

    for fault, expectation in expectations.items():
        expectation.meta = {"fault": fault}
    suite = ExpectationSuite("contract", expectations=list(expectations.values()))
    faults = {}
    for outcome in _batch_definition().get_batch({"dataframe": rows}).validate(suite).results:
        if "unexpected_count" not in outcome.result:  # a crashed expectation also reads success=False
            raise RuntimeError(f"Great Expectations could not validate {list(rows)}: {outcome.exception_info}")
        assert outcome.expectation_config
        fault = outcome.expectation_config.meta["fault"]
        if "name" in rows and not outcome.success:
            fault += f" ({', '.join(rows['name'][outcome.result['partial_unexpected_index_list'][:NAMES_SHOWN]])})"
        faults[fault] = outcome.result["unexpected_count"]
    return faults


@cache
def _batch_definition() -> BatchDefinition:
    import great_expectations as gx
    from great_expectations.data_context.types.base import (
        DataContextConfig,
        InMemoryStoreBackendDefaults,
        ProgressBarsConfig,
    )

    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(project_config=config, mode="ephemeral").data_sources.add_pandas("release")
    return source.add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")


def _bounds(spec: CohortSpec) -> pa.Table:
    bounds: dict[str, tuple[float, float]] = {"demographic/age": AGE_BOUNDS, "age": AGE_BOUNDS}
    bounds |= {f"label_{name}": LABEL_BOUNDS[label.kind] for name, label in spec.labels.items()}
    for concept in (*concepts(), *spec.own_concepts):
        names = [concept.code, *(f"{concept.name}_{statistic}" for statistic in ("last", "min", "max", "mean"))]
        bounds |= dict.fromkeys(names, concept.plausible)
    return pa.Table.from_pylist([{"name": n, "low": float(a), "high": float(b)} for n, (a, b) in bounds.items()])


def _column_extremes(db: Connection) -> pa.Table:
    rows = []
    for table in ("samples", "features"):
        relation = db.table(table)
        kinds = zip(relation.columns, map(str, relation.types), strict=True)
        names = [name for name, kind in kinds if kind in ("DOUBLE", "TINYINT")]
        if names:
            extremes = ", ".join(f"min({name}), max({name})" for name in map(identifier, names))
            [values] = db.execute(f"SELECT {extremes} FROM {table}").fetchall()
            rows += list(zip(names, values[::2], values[1::2], strict=True))
    schema = pa.schema({"name": pa.string(), "least": pa.float64(), "greatest": pa.float64()})
    return pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in rows], schema)
