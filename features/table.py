"""One row of features per sample, from its visible events alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from periop.features.conditions import conditions
from periop.features.table_columns import feature_codes, flags, listed, statistics
from periop.sources.concepts.dictionary import OwnConcept
from periop.sources.concepts.lookups import create_table
from periop.sources.operations import procedure_groups
from periop.warehouse import Connection, count_rows, run_sql

FOLDER = Path(__file__).parent
BATCH = 8192  # samples at a time, so that their aggregates fit in memory


def create_features(db: Connection, source: str, own: Sequence[OwnConcept] = (), recorded_as: str = "") -> None:
    """Over `visible_events` and `samples(sample_id, prediction_time)`, create `features(sample_id, ...)`.

    Events are aggregated in long form, then scattered into columns: an aggregate per column would visit every event
    hundreds of times. `recorded_as` names the source of the events, if they are to give another's features.
    """
    defaults = _create_lookups(db, source, own, recorded_as or source)
    run_sql(db, FOLDER / "score_macros.sql")
    scores = (FOLDER / "scores.sql").read_text(encoding="utf-8")
    names = list(feature_codes(source, own))
    columns = _typed_columns(source, names)
    for start in range(0, max(count_rows(db, "samples"), 1), BATCH):
        run_sql(db, FOLDER / "table_cells.sql", batch_start=start, batch_size=BATCH)
        db.register("measured", _widen(db, defaults))
        target = "INSERT INTO features" if start else "CREATE OR REPLACE TABLE features AS"
        db.execute(f"{target} SELECT sample_id, {columns} FROM ({scores})", {"has_asa": "asa" in names})
    db.unregister("measured")
    db.execute("DROP TABLE code_summaries; DROP TABLE true_flags; DROP TABLE feature_cells")


def _create_lookups(db: Connection, source: str, own: Sequence[OwnConcept], recorded_as: str) -> dict[str, float]:
    """Create the tables that table_cells.sql joins to. Returns each measured column's value where nothing was seen."""
    recorded = flags(recorded_as)
    prefixes = {feature: recorded[feature] if told else [] for feature, told in flags(source).items()}
    columns = [*statistics(own), *((feature, None, None) for feature in prefixes)]
    rows = [{"feature": f, "code": c, "statistic": s, "column_position": i} for i, (f, c, s) in enumerate(columns)]
    create_table(db, "measured_columns", rows)
    shown_by = [{"feature": f, "prefix": p} for f, each in prefixes.items() for p in each]  # a source may have none
    create_table(db, "flag_prefixes", shown_by, pa.schema({"feature": pa.string(), "prefix": pa.string()}))
    create_table(
        db, "category_prefixes", [{"feature": f, "prefix": e.codes[0]} for f, e in listed("categories").items()]
    )
    weights = [
        {"feature": f"has_{c.name}", "charlson": c.charlson, "risk": c.risk, "replaced_by": f"has_{c.replaced_by}"}
        for c in conditions()
    ]
    create_table(db, "condition_weights", weights)
    create_table(db, "procedure_groups", procedure_groups().to_dicts())
    return {feature: 0 if statistic in (None, "count") else np.nan for feature, _, statistic in columns}


def _widen(db: Connection, defaults: dict[str, float]) -> pa.Table:
    """The measured columns of one batch of samples."""
    ids = db.sql("SELECT sample_id FROM sample_positions ORDER BY position").to_arrow_table()
    cells = db.sql("FROM feature_cells").fetchnumpy()
    columns = np.repeat(np.array([*defaults.values()])[:, None], len(ids), axis=1)
    columns[cells["column_position"], cells["position"]] = cells["value"]
    arrays = (pa.array(column, mask=np.isnan(column)) for column in columns)
    return pa.table([ids["sample_id"], *arrays], names=["sample_id", *defaults])


def _typed_columns(source: str, names: Sequence[str]) -> str:
    text = {*listed("categories"), "procedure_specialty"}
    values = {name: f"if(list_contains(unknown_flags, '{name}'), NULL, {name})" for name in flags(source)}
    return ", ".join(f"{values.get(name, name)}::{'VARCHAR' if name in text else 'DOUBLE'} AS {name}" for name in names)
