"""However a user holds a dump, the same rows are staged."""

import csv
import gzip
import shutil
from datetime import datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from periop.sources.descriptor import describe, source_folders
from periop.sources.readers.any_file import column_names, read_table
from periop.sources.schema import tables
from periop.sources.staging import Staged, stage
from periop.warehouse import connect
from tests.sources.dumps import ICU_TABLES, MIMIC_ROWS, csv_text, staged_rows, write_dump

LABEVENTS = tables("mimic")["labevents"]
LABS = csv_text("mimic", "labevents", MIMIC_ROWS["labevents"])


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return staged_rows("mimic", write_dump(folder / "dump", "mimic", MIMIC_ROWS), folder / "staged")


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump", "mimic", MIMIC_ROWS)


def test_cells_get_their_declared_types(expected):
    first, second = expected["labevents"]
    assert (first["hadm_id"], first["valuenum"], first["valueuom"]) == (20000001, 1.1, None)
    assert (second["hadm_id"], second["valueuom"]) == (None, "µmol/L")
    assert second["charttime"] == datetime(2160, 3, 4, 23, 59, 59, 250000)
    assert [row["icd_code"] for row in expected["procedures_icd"]] == ["0066", "016"]
    assert expected["patients"][0]["dod"] == datetime(2151, 2, 3)


def each_line(change):
    return "".join(change(line) + "\n" for line in LABS.splitlines())


CSV_FORMS = {
    "BOM and CRLF": "\ufeff" + LABS.replace("\n", "\r\n"),
    "CR": LABS.replace("\n", "\r"),
    "no final line break": LABS.rstrip(),
    "semicolons": LABS.replace(",", ";"),
    "decimal commas": LABS.replace(",", ";").replace("1.1", "1,1"),
    "decimal commas, padded": LABS.replace(",", " ; ").replace("1.1", "1,10").replace("20000001", "20000001,0"),
    "tabs": LABS.replace(",", "\t"),
    "every cell quoted": csv_text("mimic", "labevents", MIMIC_ROWS["labevents"], quoting=csv.QUOTE_ALL),
    "upper-case header": LABS.replace("subject_id", "SUBJECT_ID").replace("itemid", " ItemID "),
    "reordered columns": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "an extra column with quoted line breaks": LABS.replace("\n", ',"a, ""b""\nc"\n').replace('"a, ""b""\nc"', "x", 1),
    "title rows": "Laboratory results\n\n" + LABS,
    "empty rows": each_line(lambda line: line + "\n\n" + "," * line.count(",")),
    "lines of spaces": LABS.replace("\n", "\n  \n") + " ",
    "padded cells": LABS.replace(",", " , "),
    "ids as floats": LABS.replace("20000001", "20000001.0"),
    "R's NA": each_line(lambda line: ",".join(cell or "NA" for cell in line.split(","))),
    "a database's \\N": each_line(lambda line: ",".join(cell or "\\N" for cell in line.split(","))),
    "ISO times in UTC": LABS.replace(" 06:00:00", "T06:00:00Z").replace("59.25", "59.250 UTC"),
    "nanoseconds": LABS.replace("59.25", "59.250000000"),
    "slashes in dates": LABS.replace("-", "/"),
    "no seconds": LABS.replace("06:00:00", "06:00"),
}


@pytest.mark.parametrize("form", CSV_FORMS)
def test_csv_as_other_tools_save_it(form, tmp_path, expected):
    file = tmp_path / "labevents.csv"
    file.write_bytes(CSV_FORMS[form].encode())
    assert read_table(file, LABEVENTS).to_pylist() == expected["labevents"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("suffix", "pack"), [(".csv", bytes), (".csv.gz", gzip.compress)])
def test_utf_16_with_a_byte_order_mark(encoding, suffix, pack, tmp_path, expected):
    file = tmp_path / f"labevents{suffix}"
    file.write_bytes(pack(CSV_FORMS["BOM and CRLF"].encode(encoding)))
    assert read_table(file, LABEVENTS).to_pylist() == expected["labevents"]


PARQUET_COLUMNS = {
    "ids as floats": ("hadm_id", pa.array([20000001.0, float("nan")])),
    "ids as text": ("hadm_id", pa.array(["20000001", ""], pa.large_string())),
    "ids as decimals": ("hadm_id", pa.array([Decimal("20000001.00"), None])),
    "narrow ids": ("itemid", pa.array([50912, 50912], pa.uint16())),
    "32-bit floats": ("valuenum", pa.array([1.1, None], pa.float32())),
    "decimals": ("valuenum", pa.array([Decimal("1.1000"), None])),
    "categories": ("valueuom", pa.array([None, "µmol/L"]).dictionary_encode()),
    "words that pandas takes for missing": ("valueuom", pa.array(["N/A", "µmol/L"])),
    "text as bytes": ("valueuom", pa.array([b"", "µmol/L".encode()])),
    "times as text": ("charttime", pa.array(["2150-01-02 06:00:00", "2160-03-04T23:59:59.25"])),
    "times labelled UTC": (
        "charttime",
        pa.array(["2150-01-02 06:00:00Z", "2160-03-04 23:59:59.25Z"]).cast(pa.timestamp("ns", "UTC")),
    ),
    "an empty column of no type": ("storetime", pa.nulls(2)),
    "an empty column of NaN": ("storetime", pa.array([float("nan")] * 2)),
}


@pytest.mark.parametrize("form", PARQUET_COLUMNS)
def test_parquet_with_other_types(form, tmp_path, expected):
    name, cells = PARQUET_COLUMNS[form]
    rows = pa.Table.from_pylist(expected["labevents"]).drop_columns(name).append_column(name.upper(), cells)
    pq.write_table(rows, tmp_path / "labevents.parquet")
    assert read_table(tmp_path / "labevents.parquet", LABEVENTS).to_pylist() == expected["labevents"]
    assert column_names(tmp_path / "labevents.parquet", LABEVENTS)[-1] == name


def test_yes_and_no_that_duckdb_made_booleans_get_their_words_back(tmp_path):
    orders = [{"patientunitstayid": 1, "drugordercancelled": word} for word in ("Yes", "No", None)]
    (tmp_path / "medication.csv").write_text(csv_text("eicu", "medication", orders))
    with connect() as db:
        db.read_csv(str(tmp_path / "medication.csv")).write_parquet(str(tmp_path / "medication.parquet"))
    assert pq.read_schema(tmp_path / "medication.parquet").field("drugordercancelled").type == pa.bool_()
    staged = read_table(tmp_path / "medication.parquet", tables("eicu")["medication"])
    assert staged["drugordercancelled"].to_pylist() == ["Yes", "No", None]


def gzip_in_physionet_folders(dump):
    for file in list(dump.iterdir()):
        target = dump / "physionet.org/files/mimiciv/3.1" / ("icu" if file.stem in ICU_TABLES else "hosp")
        target.mkdir(parents=True, exist_ok=True)
        (target / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()


def upper_case_names(dump):
    for file in list(dump.iterdir()):
        file.rename(dump / file.name.upper())


def parquet_from_pandas(dump):
    for file in list(dump.iterdir()):
        pd.read_csv(file, dtype={"icd_code": str}).to_parquet(file.with_suffix(".parquet"))
        file.unlink()


def parquet_parts_from_spark(dump):
    rows = read_table(dump / "labevents.csv", LABEVENTS)
    (dump / "labevents.csv").unlink()
    (dump / "labevents.parquet").mkdir()
    (dump / "labevents.parquet/_SUCCESS").touch()
    for part in range(2):
        file = dump / f"labevents.parquet/part-{part}.snappy.parquet"
        pq.write_table(rows.slice(part, 1), file, use_deprecated_int96_timestamps=True)


def links_and_clutter(dump):
    (dump / "loop").symlink_to(dump)
    (dump / "hosp").mkdir()
    (dump / "hosp/patients.csv").symlink_to(dump / "patients.csv")
    (dump / "__MACOSX").mkdir()
    (dump / "__MACOSX/patients.csv").write_bytes(b"\0")
    (dump / "index.html").touch()


def shards_from_bigquery(dump):
    header, *rows = LABS.splitlines(keepends=True)
    (dump / "labevents.csv").unlink()
    for number, row in enumerate([*reversed(rows), ""]):
        (dump / f"labevents-{number:012}.csv.gz").write_bytes(gzip.compress((header + row).encode()))


def unzipped_beside_the_originals(dump):
    for file in list(dump.iterdir()):
        file.with_suffix(".csv.gz").write_bytes(gzip.compress(file.read_bytes()))


LAYOUTS = [gzip_in_physionet_folders, parquet_parts_from_spark, shards_from_bigquery, unzipped_beside_the_originals]


@pytest.mark.parametrize("change", [*LAYOUTS, upper_case_names, parquet_from_pandas, links_and_clutter])
def test_layouts(change, dump, tmp_path, expected):
    change(dump)
    assert staged_rows("mimic", dump, tmp_path / "staged") == expected


@pytest.mark.parametrize("change", LAYOUTS)
def test_layouts_in_a_zip_file(change, dump, tmp_path, expected):
    change(dump)
    archive = shutil.make_archive(tmp_path / "mimic-iv-3.1", "zip", tmp_path, "dump")
    shutil.rmtree(dump)
    assert staged_rows("mimic", archive, tmp_path / "staged") == expected


def test_odd_paths(tmp_path, expected):
    odd = tmp_path / 'Zoë\'s "data" [1] *?; year=2020'
    assert staged_rows("mimic", write_dump(odd / "dump", "mimic", MIMIC_ROWS), odd / "staged") == expected


def test_a_read_only_dump_is_left_as_it_was(dump, tmp_path, expected):
    for path in (*dump.iterdir(), dump):
        path.chmod(0o555)
    before = {path: path.stat().st_ctime_ns for path in (dump, *dump.iterdir())}
    assert staged_rows("mimic", dump, tmp_path / "staged") == expected
    assert {path: path.stat().st_ctime_ns for path in (dump, *dump.iterdir())} == before


def test_quoted_line_breaks_survive_block_boundaries(tmp_path):
    unit = "a\n" * 400 + '"b"'
    rows = [{"subject_id": row, "itemid": 1, "valueuom": unit} for row in range(12_000)]
    (tmp_path / "labevents.csv").write_bytes(csv_text("mimic", "labevents", rows).encode())
    staged = read_table(tmp_path / "labevents.csv", LABEVENTS)
    assert staged["subject_id"].num_chunks > 3
    assert staged["subject_id"].to_pylist() == list(range(12_000))
    assert staged["valueuom"].unique().to_pylist() == [unit]


def test_text_that_is_staged_without_a_dictionary_is_cleaned_like_any_other(dump, tmp_path):
    rows = [{"subject_id": 1, "poe_id": text, "order_type": text} for text in (" 1-7 ", "NULL", "1\xa0é")]
    (dump / "poe.csv").write_bytes(csv_text("mimic", "poe", rows).encode())
    with connect() as db:
        stage("mimic", dump, tmp_path / "staged").attach(db)
        staged = db.sql("SELECT poe_id, order_type FROM poe ORDER BY ALL").fetchall()
    assert staged == [("1 é", "1 é"), ("1-7", "1-7"), (None, None)]


def test_absent_tables_and_blank_rows_are_noted(dump, tmp_path):
    (dump / "labevents.csv").write_bytes(CSV_FORMS["empty rows"].encode())
    staged = stage("mimic", dump, tmp_path / "staged")
    assert "chartevents" in staged.absent
    assert "The dump has no chartevents, so what comes from that table is missing." in staged.notes
    assert "labevents: 3 blank rows were skipped." in staged.notes
    assert Staged.model_validate_json(staged.model_dump_json()) == staged


def test_a_table_that_just_fills_a_spreadsheet_is_noted(dump, tmp_path):
    header, row = LABS.splitlines(keepends=True)[:2]
    (dump / "labevents.csv").write_bytes((header + row * 1_048_575).encode())
    assert any("probably cut it short" in note for note in stage("mimic", dump, tmp_path / "staged").notes)


def test_a_synthetic_dump_is_known_from_the_folder_above_too(dump, tmp_path):
    assert not stage("mimic", dump, tmp_path / "staged").synthetic
    (dump / "SYNTHETIC.json").write_text("{}")
    assert stage("mimic", dump, tmp_path / "staged").synthetic
    assert stage("mimic", dump.parent, tmp_path / "staged").synthetic


@pytest.mark.parametrize("source", source_folders())
def test_declarations_name_their_own_columns(source):
    for name, table in tables(source).items():
        assert name.startswith("d_") or name == "parameters" or describe(source).timeline in table.columns
        named = {*table.filled, *table.codes, *table.dates, *table.flags, *table.patterns}
        assert named | {table.unique, table.grouped_by} <= {*table.columns, None}
        assert all(table.columns[column] == "VARCHAR" for column in table.varied)


@pytest.mark.parametrize(
    ("source", "data", "rows"),
    [
        ("mimic", "mimic_demo", {"patients": 100, "procedures_icd": 722, "labevents": 107_727, "chartevents": 668_862}),
        ("eicu", "eicu_demo", {"patient": 2_520, "admissiondx": 7_578}),
        ("vitaldb", "vitaldb_data", {"clinical_data": 6_388}),
    ],
)
def test_the_open_data_sets_stage_whole(source, data, rows, request, tmp_path):
    staged = stage(source, request.getfixturevalue(data), tmp_path)
    assert rows.items() <= staged.rows.items()
