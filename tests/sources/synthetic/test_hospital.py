"""The folder that is written: its bytes, its formats, and what it may replace."""

import gzip

import polars as pl
import pytest
import typer
from typer.testing import CliRunner

from periop.errors import PeriopError
from periop.files import sha256
from periop.pipelines.commands.synth import synth
from periop.sources import schema
from periop.sources.staging import stage
from periop.sources.synthetic import hospital as writer
from periop.sources.synthetic.hospital import SOURCES, write_hospital
from periop.sources.synthetic.simulation import Proportions
from periop.sources.synthetic.truth import generator_hash, load_truth


def hashes(folder):
    return {file.relative_to(folder): sha256(file) for file in folder.rglob("*") if file.is_file()}


def test_the_same_seed_gives_the_same_bytes_and_another_seed_does_not(tmp_path):
    for name, seed in [("a", 3), ("b", 3), ("c", 4)]:
        write_hospital(tmp_path / name, 50, seed)
    assert hashes(tmp_path / "a") == hashes(tmp_path / "b")
    assert all(hashes(tmp_path / "a" / source) != hashes(tmp_path / "c" / source) for source in SOURCES)
    assert load_truth(tmp_path / "a").effects != load_truth(tmp_path / "c").effects


def test_a_source_is_the_same_when_written_alone(hospital, tmp_path):
    write_hospital(tmp_path, 600, sources=["eicu"])
    assert hashes(tmp_path / "eicu") == hashes(hospital / "eicu")
    assert not (tmp_path / "truth").exists()


@pytest.mark.parametrize("source", SOURCES)
def test_the_real_readers_find_rows_in_every_table(hospital, tmp_path, source):
    staged = stage(source, hospital / source, tmp_path)
    assert staged.synthetic
    assert {name for name, rows in staged.rows.items() if rows} == set(schema.tables(source)) - {"track_minutes"}


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_batches_join_up_with_one_header_and_no_id_twice(tmp_path, monkeypatch, file_format):
    monkeypatch.setattr(writer, "BATCH_PATIENTS", 60)
    write_hospital(tmp_path / "hospital", 130, file_format=file_format)
    rows = {source: stage(source, tmp_path / "hospital" / source, tmp_path).rows for source in SOURCES}
    assert rows["mimic"]["patients"] == 130
    assert rows["vitaldb"]["clinical_data"] == len(list((tmp_path / "hospital/vitaldb/vital_files").iterdir()))


def test_proportions_change_the_rows_but_not_what_happens(hospital, tmp_path):
    write_hospital(tmp_path, 600, sources=["mimic"], proportions=Proportions(lab_repeats=4, chart_rounds=2))

    def ratio(table):
        return (
            pl.read_csv(tmp_path / table, infer_schema=False).height
            / pl.read_csv(hospital / table, infer_schema=False).height
        )

    assert ratio("mimic/hosp/labevents.csv.gz") > 2
    assert ratio("mimic/icu/chartevents.csv.gz") < 0.5
    assert load_truth(tmp_path).risks.equals(load_truth(hospital).risks)


def test_vitaldb_tables_have_a_byte_order_mark_and_crlf(hospital):
    for name in ["clinical_data.csv", "lab_data.csv"]:
        raw = (hospital / "vitaldb" / name).read_bytes()
        assert raw.startswith(b"\xef\xbb\xbfcaseid,")
        assert raw.count(b"\n") == raw.count(b"\r\n")


def test_the_makers_package_reads_a_recording(hospital):
    import vitaldb

    recording = vitaldb.VitalFile(str(hospital / "vitaldb/vital_files/0001.vital"))
    case = pl.read_csv(hospital / "vitaldb/clinical_data.csv", infer_schema=False).row(0, named=True)
    pulse = recording.trks["Solar8000/HR"].recs
    assert recording.dtend - recording.dtstart == int(case["caseend"])
    assert pulse[0]["dt"] - recording.dtstart < int(case["opend"]) < pulse[-1]["dt"] - recording.dtstart
    assert all(30 < record["val"] < 130 for record in pulse)
    assert len(recording.trks["SNUADC/PLETH"].recs[0]["val"]) == 100


def test_headers_are_the_real_ones(hospital, mimic_demo, eicu_demo, vitaldb_data):
    def header(file):
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
            return stream.readline()

    not_in_the_open_copies = set()
    for source, real in [("mimic", mimic_demo), ("eicu", eicu_demo), ("vitaldb", vitaldb_data)]:
        for file in (hospital / source).rglob("*.csv*"):
            twin = real / file.relative_to(hospital / source)
            if twin.exists():
                assert header(file).strip() == header(twin).strip()
            else:
                not_in_the_open_copies.add(file.name)
    assert not_in_the_open_copies <= {"nurseCharting.csv.gz", "vitalPeriodic.csv.gz", "lab_data.csv"}


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("hosp/d_labitems", ["itemid", "label", "fluid", "category"]),
        ("icu/d_items", ["itemid", "label", "linksto", "category"]),
        ("hosp/d_icd_diagnoses", ["icd_code", "icd_version", "long_title"]),
        ("hosp/d_icd_procedures", ["icd_code", "icd_version", "long_title"]),
    ],
)
def test_dictionaries_agree_with_the_real_ones(hospital, mimic_demo, table, columns):
    ours, real = (
        pl.read_csv(root / f"{table}.csv.gz", infer_schema=False) for root in [hospital / "mimic", mimic_demo]
    )
    assert ours.join(real, on=columns, how="anti").select(columns).rows() == []


@pytest.mark.parametrize("kind", ["diagnoses", "procedures"])
def test_every_billed_code_is_in_the_dictionary(hospital, kind):
    billed, known = (
        pl.read_csv(hospital / f"mimic/hosp/{name}.csv.gz", infer_schema=False)
        for name in [f"{kind}_icd", f"d_icd_{kind}"]
    )
    assert billed.join(known, on=["icd_code", "icd_version"], how="anti").is_empty()


def test_an_earlier_hospital_is_replaced_whole(tmp_path):
    write_hospital(tmp_path, 50, sources=["mimic", "vitaldb"])
    write_hospital(tmp_path, 50, seed=1, sources=["mimic"])
    assert load_truth(tmp_path).seed == 1
    assert load_truth(tmp_path).generator_hash == generator_hash()
    assert not (tmp_path / "vitaldb").exists()


@pytest.mark.parametrize("path", ["notes.txt", "mimic/hosp/patients.csv.gz"])
def test_a_folder_that_holds_anything_else_is_left_alone(tmp_path, path):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text("mine")
    before = hashes(tmp_path)
    with pytest.raises(PeriopError, match="not part of a synthetic hospital"):
        write_hospital(tmp_path, 50)
    assert hashes(tmp_path) == before


def test_a_failed_run_leaves_the_earlier_hospital(tmp_path, monkeypatch):
    write_hospital(tmp_path, 50, sources=["eicu"])
    before = hashes(tmp_path)

    def disk_full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(writer.recordings, "write_recordings", disk_full)
    with pytest.raises(OSError, match="No space"):
        write_hospital(tmp_path, 50, seed=1, sources=["eicu", "vitaldb"])
    assert hashes(tmp_path) == before


@pytest.mark.parametrize(
    ("request_", "message"),
    [({"patients": 0}, "too small"), ({"seed": -1}, "negative"), ({"sources": ["hirid"]}, "Choose from")],
)
def test_a_bad_request_says_what_to_change(tmp_path, request_, message):
    with pytest.raises(PeriopError, match=message):
        write_hospital(tmp_path, **request_)


def test_the_command_passes_on_its_size_and_seed(tmp_path):
    app = typer.Typer()
    app.command()(synth)
    result = CliRunner().invoke(app, [str(tmp_path), "--patients", "50", "--seed", "7"])
    assert result.exit_code == 0
    assert load_truth(tmp_path).seed == 7
    assert pl.read_csv(tmp_path / "mimic/hosp/patients.csv.gz").height == 50
