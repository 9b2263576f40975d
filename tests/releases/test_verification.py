import json
import shutil

import polars as pl
import pytest

from periop import verify
from periop.releases.contracts import contract_checks
from periop.releases.manifest import read_manifest, version_of
from periop.releases.release import load
from periop.releases.release_files import attach_release, hash_outputs
from periop.warehouse import connect
from tests.commands import periop


@pytest.fixture
def copy(out, tmp_path):
    return shutil.copytree(load("pop_vitaldb", out).path, tmp_path / "handed over")


def edit(file, change):
    change(pl.read_parquet(file)).write_parquet(file)


def test_a_copy_verifies_even_when_saved_again_by_another_library(copy):
    edit(copy / "train/events.parquet", lambda rows: rows)
    ended = periop("verify", copy)
    assert ended.code == 0
    assert "hashes passed" in ended.text and "were not rerun" in ended.text


def test_each_changed_missing_or_added_file_is_named(copy):
    edit(copy / "test/samples.parquet", lambda rows: rows.with_columns(1 - pl.col("label_mortality")))
    (copy / "folds.parquet").rename(copy / "extra.parquet")
    (copy / "codes.parquet").write_bytes(b"PAR1")
    ended = periop("verify", copy)
    assert ended.code == 1
    for fault in ("test/samples.parquet has changed", "folds.parquet is missing", "extra.parquet is not part"):
        assert fault in ended.text
    assert "codes.parquet is not readable" in ended.text


def test_forged_hashes_do_not_hide_a_late_event(copy):
    edit(copy / "test/events.parquet", lambda rows: rows.with_columns(pl.col("available_at").dt.offset_by("1y")))
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["outputs"] = {name: output.model_dump() for name, output in hash_outputs(copy).items()}
    (copy / "manifest.json").write_text(json.dumps(manifest))
    assert "manifest.json has changed" in periop("verify", copy).text
    (copy / "manifest.json").write_text(json.dumps(manifest | {"version": version_of(manifest)}))
    ended = periop("verify", copy)
    assert ended.code == 1 and "cutoff FAILED" in ended.text


@pytest.mark.parametrize(
    ("table", "change", "check", "named"),
    [
        ("samples", lambda rows: rows.cast({"label_mortality": pl.Float64}), "schema_contract", "label_mortality"),
        ("features", lambda rows: pl.concat([rows, rows.head(1)]), "schema_contract", "one row in features: 1"),
        ("events", lambda rows: rows.with_columns(-pl.col("sample_id")), "schema_contract", "one row in samples"),
        ("samples", lambda rows: rows.with_columns(pl.col("label_mortality") + 2), "range_contract", "label_mortality"),
        ("features", lambda rows: rows.with_columns(-pl.col("sodium_last")), "range_contract", "sodium_last"),
        ("features", lambda rows: rows.with_columns(egfr=float("nan")), "range_contract", "egfr"),
        ("events", lambda rows: rows.with_columns(pl.col("value") * 1000), "range_contract", "demographic/age"),
    ],
)
def test_a_broken_contract_names_what_broke_it(copy, table, change, check, named):
    edit(copy / "test" / f"{table}.parquet", change)
    with connect() as db:
        attach_release(db, copy)
        result = {each.name: each for each in contract_checks(db, read_manifest(copy).spec)}[check]
    assert result.failed and named in result.summary


@pytest.mark.parametrize("name", ["", "manifest.json"])
def test_python_verifies_a_folder_or_its_manifest_given_as_text(copy, name):
    assert {check.result for check in verify(str(copy / name))} == {"passed", "not applicable"}
