"""A dump that cannot be read rightly stops the run, and the message says where and why."""

import gzip
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from periop.errors import PeriopError
from periop.sources.readers.any_file import read_table
from periop.sources.readers.csv_blocks import MAX_ROW_BYTES
from periop.sources.schema import tables
from periop.sources.staging import stage
from tests.sources.dumps import MIMIC_ROWS, csv_text, write_dump

LABS = csv_text("mimic", "labevents", MIMIC_ROWS["labevents"]).encode()
ZIPPED = gzip.compress(LABS, mtime=0)


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump", "mimic", MIMIC_ROWS)


def refusal(dump, source="mimic"):
    with pytest.raises(PeriopError) as error:
        stage(source, dump, dump.parent / "staged")
    return str(error.value)


def test_a_missing_folder(tmp_path):
    assert f"{tmp_path / 'nowhere'} does not exist" in refusal(tmp_path / "nowhere")


def test_an_archive_that_is_no_zip_instead_of_a_folder(tmp_path):
    (tmp_path / "mimic.tar").touch()
    assert "Unpack it" in refusal(tmp_path / "mimic.tar")


def test_every_missing_table_is_named(dump):
    (dump / "patients.csv").unlink()
    (dump / "icustays.csv").unlink()
    assert "missing MIMIC-IV tables patients, icustays" in refusal(dump)


def test_two_candidates_for_one_table(dump):
    (dump / "labevents.csv.gz").write_bytes(gzip.compress(LABS.replace(b"1.1", b"1.2")))
    assert f"{dump / 'labevents.csv'} and {dump / 'labevents.csv.gz'}" in refusal(dump)


def test_a_broken_link(dump):
    (dump / "chartevents.csv").symlink_to(dump / "unmounted")
    assert "chartevents.csv cannot be read: No such file" in refusal(dump)


BAD_FILES = {
    "missing column": (".csv", LABS.replace(b"storetime", b"stored"), "line 1: missing column storetime"),
    "repeated column": (".csv", LABS.replace(b"valueuom", b"valueuom,ITEMID"), "more than one column is named itemid"),
    "no header": (".csv", LABS.partition(b"\n")[2], "line 1: missing columns subject_id"),
    "empty": (".csv", b"", "is empty"),
    "UTF-16 with no mark": (".csv", LABS.decode().encode("utf-16-le"), "is not UTF-8 text"),
    "UTF-16 cut in a letter": (".csv", LABS.decode().encode("utf-16")[:-1], "begins as UTF-16"),
    "Latin-1": (".csv", LABS.decode().encode("latin-1"), "line 3, column valueuom: .* is not UTF-8"),
    "truncated gzip": (".csv.gz", ZIPPED[:-20], "gzip stream is truncated .* Download the file again"),
    "gzip without its checksum": (".csv.gz", ZIPPED[:-4], "gzip stream is truncated"),
    "corrupt gzip": (".csv.gz", ZIPPED[:-8] + bytes(4) + ZIPPED[-4:], "corrupt"),
    "a login page": (".csv.gz", b"<html>Please log in</html>", "not gzip"),
    "gzip under a plain name": (".csv", ZIPPED, r"add \.gz"),
    "not Parquet": (".parquet", LABS, "not Parquet"),
    "cut in a row": (".csv", LABS[:-30], r"line 3: the row has \d+ cells where the header has"),
    "a cell too many": (".csv", LABS.replace(b"1.1", b"1,1"), r"line 2: the row has \d+ cells"),
    "a ragged row in Latin-1": (".csv", LABS + b"\xe9,1\n", "line 4: the row has 2 cells"),
    "an open quote": (".csv", LABS.replace(b"1.1,", b'1.1,"mg'), "line 2: a quote"),
    "text for an id": (".csv", LABS.replace(b"\n2,", b"\nx2,"), "line 3, column subject_id: 'x2' is not a number"),
    "a fraction for an id": (".csv", LABS.replace(b"20000001", b"2.5"), "line 2, column hadm_id: '2.5' is not a whole"),
    "an id that Excel rounded": (".csv", LABS.replace(b"20000001", b"2.00E+07"), "line 2, column hadm_id: '2.00E"),
    "a blank id": (".csv", LABS.replace(b"\n2,", b"\n,"), "line 3, column subject_id: the cell is blank"),
    "a decimal comma": (".csv", LABS.replace(b"1.1", b'"1,1"'), "line 2, column valuenum: '1,1' .* decimal comma"),
    "infinity": (".csv", LABS.replace(b"1.1", b"inf"), "line 2, column valuenum: 'inf' is not a number"),
    "day or month first": (
        ".csv",
        LABS.replace(b"2150-01-02", b"01/02/2150"),
        "line 2, column charttime: .*year first",
    ),
    "no such day": (".csv", LABS.replace(b"2160-03-04", b"2160-02-30"), "line 3, column charttime: '2160-02-30"),
    "a time zone": (".csv", LABS.replace(b"06:00:00", b"06:00:00-05:00"), "line 2, column charttime: .* no time zone"),
    "a long cell": (".csv", LABS.replace(b"mol", b"m" * 10_000), "line 3, column valueuom: .* limit of 10,000 bytes"),
    "a long row": (".csv", LABS + b"x" * (MAX_ROW_BYTES + 1), "line 4: the row is over the limit of 4 MiB"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file(fault, dump):
    suffix, content, message = BAD_FILES[fault]
    (dump / "labevents.csv").unlink()
    (dump / f"labevents{suffix}").write_bytes(content)
    assert re.match(f"{re.escape(str(dump / 'labevents'))}{suffix}.*{message}", refusal(dump))
    assert refusal(dump) == refusal(dump)  # what was staged of it does not let a later run through


def test_the_line_is_right_far_into_a_file_with_empty_lines_and_quoted_breaks(dump):
    header, row = LABS.splitlines(keepends=True)[:2]
    text = b"Title\n" + header + (row.replace(b"1.1,", b'1.1,"a\nb"') + b"\n") * 200_000 + row.replace(b"1.1", b"high")
    (dump / "labevents.csv").write_bytes(text)
    assert "line 600003, column valuenum: 'high' is not a number" in refusal(dump)


BAD_PARQUET_COLUMNS = {
    "codes as numbers": ("icd_code", pa.array([3521, 66]), "row 1, column icd_code: '3521' is stored as a number"),
    "codes that were numbers": ("icd_code", pa.array(["3521", "66"]), "row 2, column icd_code: .* leading zeros"),
    "dotted codes": ("icd_code", pa.array(["35.21", "0066"]), "row 1, column icd_code: .* no dot"),
    "ids in 32-bit floats": ("hadm_id", pa.array([20000001.0, 20000002.0], pa.float32()), "row 1.* may be rounded"),
    "dates as numbers": ("chartdate", pa.array([65745, 69459]), "row 1, column chartdate: '65745' is not a date"),
    "a local time zone": ("chartdate", pa.array([0, 0], pa.timestamp("s", "Asia/Seoul")), "time zone Asia/Seoul"),
    "dates moved to UTC": ("chartdate", pa.array([0, 5 * 3600], pa.timestamp("s", "UTC")), "row 2.* has shifted it"),
    "lists": ("seq_num", pa.array([[1], [2]]), "column seq_num: has the type list"),
}


@pytest.mark.parametrize("fault", BAD_PARQUET_COLUMNS)
def test_parquet_that_has_lost_something(fault, dump):
    name, cells, message = BAD_PARQUET_COLUMNS[fault]
    rows = read_table(dump / "procedures_icd.csv", tables("mimic")["procedures_icd"])
    (dump / "procedures_icd.csv").unlink()
    pq.write_table(rows.drop_columns(name).append_column(name, cells), dump / "procedures_icd.parquet")
    assert re.search(f"procedures_icd.parquet, .*{message}", refusal(dump))


def test_a_patient_listed_twice(tmp_path):
    dump = write_dump(tmp_path / "dump", "mimic", {"patients": MIMIC_ROWS["patients"] * 2})
    assert "patients.csv, column subject_id: 1 is on 2 rows" in refusal(dump)


@pytest.mark.parametrize(("column", "cell"), [("age", "0,3"), ("sex", "f"), ("death_inhosp", "2"), ("asa", "0")])
def test_a_value_that_the_cohorts_would_misread(column, cell, tmp_path):
    cases = [{"caseid": 1, "subjectid": 1, "age": ">89"}, {"caseid": 2, "subjectid": 2, column: cell}]
    dump = write_dump(tmp_path / "dump", "vitaldb", {"clinical_data": cases})
    assert f"line 3, column {column}: '{cell}' does not match" in refusal(dump, "vitaldb")
