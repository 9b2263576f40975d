"""Small made-up dumps, and what staging makes of them."""

import csv
import io

from periop.sources.schema import tables
from periop.sources.staging import stage
from periop.warehouse import connect

ICU_TABLES = ("icustays", "d_items")
MIMIC_ROWS = {
    "patients": [
        {"subject_id": 1, "gender": "F", "anchor_age": 70, "anchor_year": 2150, "dod": "2151-02-03"},
        {"subject_id": 2, "gender": "M", "anchor_age": 55, "anchor_year": 2160},
    ],
    "procedures_icd": [
        {"subject_id": 1, "hadm_id": 20000001, "chartdate": "2150-01-02", "icd_code": "0066", "icd_version": 9},
        {"subject_id": 2, "hadm_id": 20000002, "chartdate": "2160-03-04", "icd_code": "016", "icd_version": 9},
    ],
    "labevents": [
        {"subject_id": 1, "hadm_id": 20000001, "itemid": 50912, "charttime": "2150-01-02 06:00:00", "valuenum": 1.1},
        {"subject_id": 2, "itemid": 50912, "charttime": "2160-03-04 23:59:59.25", "valueuom": "µmol/L"},
    ],
}


def csv_text(source, name, rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(tables(source)[name].columns), **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_dump(folder, source, rows):
    """Every required table and every table in `rows`, as plain CSV."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables(source).items():
        if table.required or name in rows:
            (folder / f"{name}.csv").write_bytes(csv_text(source, name, rows.get(name, [])).encode())
    return folder


def staged_rows(source, folder, root, **options):
    """The rows of every table that has any, read through the views."""
    with connect() as db:
        stage(source, folder, root, **options).attach(db)
        rows = {name: db.sql(f"FROM {name} ORDER BY ALL").pl().to_dicts() for name in tables(source)}
    return {name: found for name, found in rows.items() if found}
