"""Every bad row is listed at once. Setting them aside is asked for, counted, and part of the version."""

import csv
import shutil

import dagster as dg
import pytest

import periop
from periop.errors import PeriopError
from periop.pipelines.run import Run
from periop.pipelines.settings import as_resource
from periop.releases.manifest import version_of
from periop.sources.readers import any_file, csv_blocks
from periop.sources.schema import tables
from periop.sources.staging import stage
from tests.sources.dumps import MIMIC_ROWS, csv_text, staged_rows, write_dump

HEADER, ROW = csv_text("mimic", "labevents", MIMIC_ROWS["labevents"]).splitlines(keepends=True)[:2]
BAD = {
    3: ROW.replace("1.1", "high"),
    4: "1,2\n",
    9: ROW.replace("2150-01-02", "2150-02-30"),
    10: ROW.removeprefix("1"),
    11: ROW.replace("1.1,", "1.1," + "m" * 10_001),
    399: ROW.replace("1.1", "low"),
}


@pytest.fixture
def dump(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_blocks, "MAX_ROW_BYTES", 12_000)  # several blocks
    patients = [*MIMIC_ROWS["patients"], {"subject_id": 3, "gender": "X"}]
    folder = write_dump(tmp_path / "dump", "mimic", {"patients": patients})
    (folder / "labevents.csv").write_text(HEADER + "".join(BAD.get(line, ROW) for line in range(2, 402)))
    return folder


def test_all_are_listed_at_once_in_a_private_file(dump, tmp_path):
    with pytest.raises(PeriopError, match=r"(?s)'high' is not a number.* Likewise line 399.* 7 in all.*--set-aside"):
        stage("mimic", dump, tmp_path / "staged")
    (listing,) = (tmp_path / "staged").rglob("bad_rows.csv")
    listed = [(row["file"], row["place"]) for row in csv.DictReader(listing.read_text().splitlines())]
    labs = [(str(dump / "labevents.csv"), f"line {line}") for line in BAD]
    assert listed == [*labs, (str(dump / "patients.csv"), "line 4")]
    assert not (tmp_path / "staged").stat().st_mode & 0o077


def test_they_are_set_aside_only_in_a_run_that_asks(dump, tmp_path):
    rows = staged_rows("mimic", dump, tmp_path / "staged", set_aside_bad_rows=True)
    assert (len(rows["labevents"]), len(rows["patients"])) == (400 - len(BAD), 2)
    with pytest.raises(PeriopError, match="7 in all"):
        stage("mimic", dump, tmp_path / "staged")


def test_a_reader_that_does_not_ask_for_them_is_stopped(dump):
    with pytest.raises(PeriopError, match=r"(?s)line 3, .*line 4: .*line 9, "):
        any_file.read_table(dump / "labevents.csv", tables("mimic")["labevents"])


@pytest.mark.parametrize(
    "rows",
    [
        ROW * 5 + ROW[:9],
        ROW * 5 + '1,"2\n' + ROW * 2 + '3"\n',
        ROW + BAD[3] * 2,
    ],
    ids=["a file cut short", "a quote that swallows rows", "most of the table"],
)
def test_what_puts_other_rows_in_doubt_is_never_set_aside(rows, dump, tmp_path):
    (dump / "labevents.csv").write_text(HEADER + rows)
    with pytest.raises(PeriopError, match="Those of labevents cannot be set aside"):
        stage("mimic", dump, tmp_path / "staged", set_aside_bad_rows=True)


def test_a_code_that_lost_its_zeros_is_never_set_aside(tmp_path):
    rows = MIMIC_ROWS["procedures_icd"]
    dump = write_dump(tmp_path / "dump", "mimic", {"procedures_icd": [*rows, rows[0] | {"icd_code": "66"}]})
    with pytest.raises(PeriopError, match="Those of procedures_icd cannot be set aside"):
        stage("mimic", dump, tmp_path / "staged", set_aside_bad_rows=True)


def test_the_list_is_bounded(dump, tmp_path, monkeypatch):
    monkeypatch.setattr(any_file, "MAX_BAD_ROWS", 3)
    with pytest.raises(PeriopError, match="too many bad rows"):
        stage("mimic", dump, tmp_path / "staged", set_aside_bad_rows=True)


def test_the_launchpad_has_the_option(dump, tmp_path):
    context = dg.build_init_resource_context({"set_aside_bad_rows": True})
    with as_resource(Run(mimic=dump, out=tmp_path))(context) as run:
        assert run.stage("mimic").set_aside == {"labevents": len(BAD), "patients": 1}


def test_the_count_is_on_the_card_and_in_the_version(hospital, tmp_path):
    dump = shutil.copytree(hospital / "vitaldb", tmp_path / "dump", ignore=shutil.ignore_patterns("*.vital"))
    with (dump / "lab_data.csv").open("a") as labs:
        labs.write("1,0,cr,high\n")
    release = periop.build("dpwm_vitaldb", {"vitaldb": dump}, tmp_path, set_aside_bad_rows=True)
    assert "| lab_data | 1 |" in (release.path / "README.md").read_text()
    manifest = release.manifest.model_dump(mode="json")
    assert version_of(manifest) == release.version != version_of(manifest | {"set_aside": {}})
