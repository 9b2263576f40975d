"""A dump that is not all there, or not as it was published, never passes in silence."""

import shutil

import pytest

from periop.errors import PeriopError
from periop.files import sha256
from periop.sources.descriptor import source_folders
from periop.sources.editions import compare_with_published, publication
from periop.sources.readers.receipts import Contents
from periop.sources.schema import tables
from periop.sources.staging import stage
from tests.sources.dumps import MIMIC_ROWS, staged_rows, write_dump


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump", "mimic", MIMIC_ROWS)


def shard(dump, *numbers):
    for number in numbers:
        shutil.copy(dump / "labevents.csv", dump / f"labevents-{number:012}.csv")
    (dump / "labevents.csv").unlink()


def write_checksums(dump):
    (dump / "SHA256SUMS.txt").write_text("".join(f"{sha256(file)} {file.name}\n" for file in dump.iterdir()))


@pytest.mark.parametrize(("numbers", "missing"), [((1, 2), 0), ((0, 2), 1)])
def test_a_gap_in_the_shards(numbers, missing, dump, tmp_path):
    shard(dump, *numbers)
    with pytest.raises(PeriopError, match=f"labevents-{missing:012}.csv is missing"):
        stage("mimic", dump, tmp_path / "staged")


def test_the_checksums_show_a_changed_file_and_a_missing_last_shard(dump, tmp_path):
    shard(dump, 0, 1)
    write_checksums(dump)
    assert not [note for note in stage("mimic", dump, tmp_path / "staged").notes if "SHA256SUMS" in note]
    (dump / "labevents-000000000001.csv").unlink()
    (dump / "patients.csv").write_text((dump / "patients.csv").read_text().replace("70", "71"))
    assert [note for note in stage("mimic", dump, tmp_path / "staged").notes if "SHA256SUMS" in note] == [
        "Not as SHA256SUMS.txt has it, so changed or damaged: patients.csv.",
        "Listed in SHA256SUMS.txt, but missing: labevents-000000000001.csv.",
    ]


@pytest.mark.parametrize(
    "name", ["chartevents_1.csv", "icu_chartevents.csv", "chartevents.csv.bz2", "chartevents.xlsx", "chartevents/0.csv"]
)
def test_a_table_in_a_form_that_is_not_read_stops_the_run(name, dump, tmp_path):
    (dump / name).parent.mkdir(exist_ok=True)
    (dump / name).touch()
    with pytest.raises(PeriopError, match=f"{name} looks like the table chartevents"):
        stage("mimic", dump, tmp_path / "staged")


def test_a_file_named_like_a_table_that_is_read_is_noted_unless_it_is_published_or_staged(dump):
    for name in ("labevents (1).csv", "emar_detail.csv", "labevents.sql"):
        (dump / name).touch()
    stage("mimic", dump, dump / "out/staged")
    notes = [note for note in stage("mimic", dump, dump / "out/staged").notes if note.startswith("Not read")]
    assert notes == ["Not read, as labevents comes from labevents.csv: labevents (1).csv."]


def test_a_zip_file_that_is_cut_short(dump, tmp_path):
    shutil.make_archive(dump, "zip", dump)
    (tmp_path / "dump.zip").write_bytes((tmp_path / "dump.zip").read_bytes()[:-30])
    with pytest.raises(PeriopError, match=r"dump\.zip: truncated, corrupt or not zip"):
        stage("mimic", tmp_path / "dump.zip", tmp_path / "staged")


def test_a_zip_file_keeps_its_recordings_and_its_mark_as_synthetic(hospital, tmp_path):
    later = sorted(file.name for file in hospital.rglob("*.vital"))[2:]
    dump = shutil.copytree(hospital / "vitaldb", tmp_path / "dump", ignore=lambda *_: later)
    archive = shutil.make_archive(dump, "zip", dump)
    rows = staged_rows("vitaldb", archive, tmp_path / "staged", recordings=True)
    assert rows["track_minutes"] == staged_rows("vitaldb", dump, tmp_path / "staged", recordings=True)["track_minutes"]
    assert stage("vitaldb", archive, tmp_path / "staged").synthetic


@pytest.mark.parametrize(("source", "name"), [(s, name) for s in source_folders() for name in publication(s).editions])
def test_each_published_version_is_known_by_its_counts(source, name):
    rows = publication(source).editions[name].rows
    assert rows.keys() <= tables(source).keys()
    contents = {table: Contents(rows=count) for table, count in rows.items()}
    edition, notes = compare_with_published(source, {table: table for table in rows}, contents)
    assert edition.startswith("The dump is ")
    assert f" {name} (tables" in edition
    assert notes == []


def test_vitaldb_whole_edited_and_cut_short(vitaldb_data, tmp_path):
    whole = stage("vitaldb", vitaldb_data, tmp_path / "staged")
    assert whole.edition.startswith("The dump is VitalDB 1.0.0 (")
    text, file = (vitaldb_data / "clinical_data.csv").read_bytes(), tmp_path / "dump/clinical_data.csv"
    file.parent.mkdir()
    file.write_bytes(text.replace(b",M,", b",F,", 1))
    assert "clinical_data.csv is not byte for byte" in stage("vitaldb", file.parent, tmp_path / "staged").notes[-1]
    file.write_bytes(b"".join(text.splitlines(keepends=True)[:3000]))
    cut = stage("vitaldb", file.parent, tmp_path / "staged")
    assert cut.edition.startswith("The dump is no published version")
    assert "clinical_data.csv has 2,999 rows, where VitalDB 1.0.0 has 6,388." in cut.notes
