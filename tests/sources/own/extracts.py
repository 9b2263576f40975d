"""Small extracts, written from text, and what periop makes of them without the checks."""

from typing import NamedTuple

import polars as pl

from periop.cohorts.build import build_cohort
from periop.cohorts.spec import load_specs
from periop.features.table import create_features
from periop.features.visibility import create_visible_events
from periop.sources.events import create_events
from periop.sources.staging import stage
from periop.warehouse import connect

USUAL = {
    "operation": "Colectomy",
    "started_at": "2020-01-10 08:00",
    "ended_at": "2020-01-10 11:00",
    "admitted_at": "2020-01-09 15:00",
    "discharged_at": "2020-01-15 10:00",
    "age": "60",
    "sex": "F",
}


def write(folder, *operations, mapping=None, **tables):
    """Operation n is patient n's, and usual but for what its dict says. Any other table is the text of a CSV file."""
    folder.mkdir(exist_ok=True)
    rows = [{"patient_id": str(n), "operation_id": str(n)} | USUAL | each for n, each in enumerate(operations, 1)]
    pl.from_dicts(rows).write_csv(folder / "operations.csv")
    for name, text in tables.items():
        lines = (line.partition("#")[0].strip() for line in text.strip().splitlines())
        (folder / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
    if mapping:
        (folder / "source.yaml").write_text(mapping, encoding="utf-8")
    return folder


def staged(folder, source="tables"):
    return stage(source, folder, folder.with_name("out") / "staged")


class Made(NamedTuple):
    rows: pl.DataFrame
    absent: dict
    notes: str

    def __getitem__(self, column):
        return self.rows[column].to_list()


def made(folder, cohort="dpwm_tables", features=False):
    spec = load_specs()[cohort]
    spec = spec.model_copy(update={"labels": {n: each for n, each in spec.labels.items() if each.kind != "class"}})
    dump = staged(folder, spec.source)
    with connect() as db:
        summary = build_cohort(db, spec, dump)
        rows = db.sql("FROM samples").pl()
        if features:
            db.execute("CREATE TABLE timelines AS SELECT DISTINCT timeline_id FROM samples")
            create_events(db, spec.source, spec.settings.timing)
            create_visible_events(db, spec.settings.window)
            create_features(db, spec.source)
            rows = rows.join(db.sql("FROM features").pl(), on="sample_id")
    return Made(rows.sort("sample_id"), summary.absent_labels, " ".join(dump.notes))


def write_meds(folder, *patients, parents=None, descriptions=None):
    """A shard for each patient's list of events."""
    (folder / "data/train").mkdir(parents=True)
    (folder / "metadata").mkdir()
    for number, events in enumerate(patients, 1):
        given = [{"subject_id": number, "numeric_value": None} | each for each in events]
        rows = pl.from_dicts(given, infer_schema_length=None)
        rows.cast({"numeric_value": pl.Float32}).write_parquet(folder / f"data/train/{number}.parquet")
    codes = [{"code": code, "parent_codes": [parent]} for code, parent in (parents or {}).items()]
    codes += [{"code": code, "description": text} for code, text in (descriptions or {}).items()]
    pl.from_dicts(codes).write_parquet(folder / "metadata/codes.parquet")
    return folder
