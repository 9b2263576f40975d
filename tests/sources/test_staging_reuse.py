"""Staged tables are reused while nothing has changed, and only then."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from periop import files
from periop.errors import PeriopError
from periop.files import sha256
from periop.sources import staging
from periop.sources.readers import csv_blocks, receipts, table_writer
from periop.sources.staging import Staged, stage
from periop.steps import step
from tests.sources.dumps import MIMIC_ROWS, staged_rows, write_dump

STAGE = "import sys; from periop.sources.staging import stage; print(stage('mimic', *sys.argv[1:]).model_dump_json())"
DIE_WHILE_WRITING = """
import os, pyarrow.parquet
pyarrow.parquet.ParquetWriter.write_table = lambda *_: os._exit(9)
"""


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump", "mimic", MIMIC_ROWS)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "staged"


@pytest.fixture
def copied(monkeypatch):
    """The names of the tables that were read."""
    names, copy_table = [], table_writer.copy_table
    monkeypatch.setattr(table_writer, "copy_table", lambda raw, *rest: names.append(raw.stem) or copy_table(raw, *rest))
    return names


def change_creatinine_in_disguise(dump):
    """Same size, same inode, same modification time."""
    file = dump / "labevents.csv"
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"1.1", b"2.2"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_unchanged_dump_is_neither_parsed_nor_hashed(dump, root, copied, monkeypatch):
    monkeypatch.setattr(files, "CLOCK_TICK_NS", -1)
    first = stage("mimic", dump, root)
    copied.clear()
    monkeypatch.delattr(receipts, "content_hash")
    assert stage("mimic", dump, root) == first
    assert copied == []
    assert first.inputs["labevents"].sha256 == sha256(dump / "labevents.csv")


def test_identical_copies_are_compared_once_and_again_when_one_changes(dump, root, monkeypatch):
    (dump / "labevents.csv.gz").write_bytes(gzip.compress((dump / "labevents.csv").read_bytes()))
    first = stage("mimic", dump, root)
    with monkeypatch.context() as patch:
        patch.delattr(csv_blocks, "text_hash")
        assert stage("mimic", dump, root) == first
    change_creatinine_in_disguise(dump)
    with pytest.raises(PeriopError, match="They differ"):
        stage("mimic", dump, root)


def test_only_the_changed_table_is_read_again(dump, root, copied, monkeypatch):
    monkeypatch.setattr(files, "CLOCK_TICK_NS", -1)
    first = stage("mimic", dump, root)
    copied.clear()
    change_creatinine_in_disguise(dump)
    (dump / "patients.csv").touch()
    assert staged_rows("mimic", dump, root)["labevents"][0]["valuenum"] == 2.2
    assert copied == ["labevents"]
    assert stage("mimic", dump, root).fingerprint != first.fingerprint
    assert not first.files["labevents"].exists()


def test_a_change_within_one_tick_of_a_coarse_clock_is_seen(dump, root, monkeypatch):
    frozen = receipts.Stamp(bytes=1, identity="the same", settled=False)
    monkeypatch.setattr(receipts, "_stamp", lambda files: frozen)
    stage("mimic", dump, root)
    change_creatinine_in_disguise(dump)
    assert staged_rows("mimic", dump, root)["labevents"][0]["valuenum"] == 2.2


def test_a_new_library_reads_everything_again_but_the_same_rows_change_no_build(dump, root, copied, monkeypatch):
    first = stage("mimic", dump, root)
    copied.clear()
    monkeypatch.setattr(step, "library_version", lambda name: "the next version")
    assert stage("mimic", dump, root).fingerprint == first.fingerprint
    assert sorted(copied) == sorted(first.files)


def test_a_table_that_cannot_be_staged_again_leaves_the_staged_one(dump, root):
    first = stage("mimic", dump, root)
    (dump / "labevents.csv").write_text("nonsense\n1\n")
    with pytest.raises(PeriopError):
        stage("mimic", dump, root)
    assert first.files["labevents"].exists()


def test_a_new_declaration_reads_its_table_again(dump, root, copied, monkeypatch):
    stage("mimic", dump, root)
    copied.clear()
    declared = staging.tables("mimic")
    monkeypatch.setitem(declared, "patients", declared["patients"].model_copy(update={"dates": ()}))
    stage("mimic", dump, root)
    assert copied == ["patients"]


def test_a_damaged_or_deleted_staged_file_is_made_again(dump, root):
    rows = staged_rows("mimic", dump, root)
    staged = stage("mimic", dump, root).files
    staged["labevents"].write_bytes(bytes(staged["labevents"].stat().st_size))
    staged["patients"].unlink()
    assert staged_rows("mimic", dump, root) == rows


def test_a_file_that_changes_while_it_is_read_is_refused(dump, root, monkeypatch):
    copy_table = table_writer.copy_table

    def copy_then_append(raw, *rest):
        contents = copy_table(raw, *rest)
        raw.write_bytes(raw.read_bytes() + b"\n")
        return contents

    monkeypatch.setattr(table_writer, "copy_table", copy_then_append)
    with pytest.raises(PeriopError, match="changed while it was read"):
        stage("mimic", dump, root)


def test_the_fingerprint_holds_no_path(dump, root, tmp_path):
    elsewhere = write_dump(tmp_path / "elsewhere", "mimic", MIMIC_ROWS)
    assert stage("mimic", elsewhere, root).fingerprint == stage("mimic", dump, root).fingerprint


def test_after_a_kill_two_runs_at_once_agree_with_an_undisturbed_one(dump, root, tmp_path):
    assert subprocess.run([sys.executable, "-c", DIE_WHILE_WRITING + STAGE, dump, root]).returncode == 9
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(subprocess.check_output, [[sys.executable, "-c", STAGE, dump, root]] * 2)
    assert first == second
    assert all(file.exists() for file in Staged.model_validate_json(first).files.values())
    assert not list(root.rglob("*.draft"))
    assert staged_rows("mimic", dump, root) == staged_rows("mimic", dump, tmp_path / "undisturbed")
