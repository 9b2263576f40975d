"""A changed release is never loaded, trained on or scored as its version."""

import shutil

import polars as pl
import pytest

import periop
from periop import files
from periop.benchmarks.training.run import train
from periop.errors import PeriopError
from periop.releases import integrity, release_files


@pytest.fixture
def folder(out, tmp_path):
    shutil.copytree(out / "releases/pop_vitaldb", tmp_path / "releases/pop_vitaldb")
    return periop.load("pop_vitaldb", tmp_path).path


def add_the_label(folder):
    file = folder / "test/features.parquet"
    label = pl.read_parquet(folder / "test/samples.parquet")["label_mortality"]
    pl.read_parquet(file).with_columns(died=label).write_parquet(file)


def rename_a_criterion(folder):
    file = folder / "manifest.json"
    file.write_text(file.read_text().replace('"description": "', '"description": "Not ', 1))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (add_the_label, "test/features.parquet has changed"),
        (lambda folder: shutil.rmtree(folder / "test"), "test/samples.parquet is missing"),
        (lambda folder: (folder / "folds.parquet").write_bytes(b"PAR1"), "folds.parquet is not readable"),
        (lambda folder: shutil.copytree(folder / "test", folder / "more"), "more/samples.parquet is not part"),
        (rename_a_criterion, "manifest.json has changed"),
    ],
)
def test_it_is_refused_even_if_it_was_opened_before(folder, tmp_path, spoil, fault):
    opened = periop.load(folder)
    spoil(folder)
    uses = [
        lambda: periop.load(folder),
        lambda: periop.load("pop_vitaldb", tmp_path),
        lambda: train(opened, "xgboost"),
        lambda: periop.score(opened, pl.DataFrame({"sample_id": [1], "mortality": [0.5]})),
    ]
    for use in uses:
        with pytest.raises(PeriopError, match=f"{fault}.*periop build pop_vitaldb"):
            use()
    assert not list(tmp_path.glob("scores/*/"))


def test_another_release_under_its_name_is_refused(folder, tmp_path):
    folder.rename(folder.with_name("0123456789ab"))
    with pytest.raises(PeriopError, match=f"holds version {folder.name}"):
        periop.load("pop_vitaldb", tmp_path, version="0123456789ab")


def test_the_same_rows_saved_again_are_the_same_release_and_are_then_not_read_again(folder, monkeypatch):
    monkeypatch.setattr(files, "CLOCK_TICK_NS", -1)
    pl.read_parquet(folder / "folds.parquet").write_parquet(folder / "folds.parquet", compression="uncompressed")
    (folder / "._folds.parquet").touch()  # as macOS leaves on a shared disk
    assert periop.load(folder).version == folder.name
    monkeypatch.setattr(integrity, "_in_this_process", {})
    monkeypatch.delattr(files, "sha256")
    monkeypatch.delattr(release_files, "hash_output")
    assert periop.load(folder).folds.height
