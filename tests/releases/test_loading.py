import json
import shutil

import numpy as np
import polars as pl
import pytest

import periop
from periop.errors import PeriopError


def test_a_release_has_the_documented_layout(out):
    release = periop.load("vr_pred", root=out)
    tables = [
        f"{s}/{t}.parquet" for s in release.manifest.splits for t in ("samples", "outcomes", "events", "features")
    ]
    files = {file.relative_to(release.path).as_posix() for file in release.path.rglob("*") if file.is_file()}
    assert release.manifest.splits == ["train", "validation", "test"]
    assert files == {*tables, "folds.parquet", "codes.parquet", "manifest.json", "README.md"}
    assert release.path == out / "releases" / "vr_pred" / release.version
    assert release.version.startswith("synthetic-")
    assert release.train.events.columns == ["sample_id", "time", "available_at", "code", "value"]
    assert set(release.all.events["code"]) == set(release.codes["code"])
    assert (out / "releases" / ".gitignore").read_text() == "*\n"


def test_frames_of_a_split_line_up(out):
    release = periop.load("dpwm_mimic", root=out)
    for split in (release.test, release.all, release.fold(0, 1)["train"]):
        assert split.samples["sample_id"].is_sorted()
        assert split.features["sample_id"].equals(split.samples["sample_id"])
        assert split.events["sample_id"].unique(maintain_order=True).equals(split.samples["sample_id"])


def test_a_fold_parts_all_samples_by_patient(out):
    release = periop.load("dpwm_vitaldb", root=out)
    parts = release.fold(0, 2).values()
    assert sum(len(part) for part in parts) == len(release.all)
    assert sum(part.samples["subject_id"].n_unique() for part in parts) == release.all.samples["subject_id"].n_unique()


def test_arrays_leave_out_unknown_labels_and_are_scaled_by_training_rows(out):
    release = periop.load("dpwm_vitaldb", root=out)
    (train, _), (test, y) = release.train.to_numpy("mortality"), release.test.to_numpy("aki")
    assert 0 < len(y) == release.test.samples["label_aki"].count() < len(release.test)
    assert train.shape[1] == test.shape[1] and np.isfinite(test).all()
    age = release.train.features["age"].to_numpy()
    expected = (
        release.test.features.filter(release.test.samples["label_aki"].is_not_null())["age"] - age.mean()
    ) / age.std()
    assert any(np.allclose(column, expected, atol=1e-4) for column in test.T)


def test_the_torch_dataset_gives_each_samples_own_events(out):
    test = periop.load("vr_pred", root=out).test
    dataset = test.to_torch("icu_readmission")
    batch = dataset.collate([dataset[0], dataset[len(dataset) - 1]])
    for row, sample_id in enumerate(batch["sample_id"].tolist()):
        codes = test.events.filter(sample_id=sample_id)["code"]
        expected = [code if code in dataset.vocabulary else "<unseen>" for code in codes]
        assert [dataset.vocabulary[index] for index in batch["code"][row][batch["mask"][row]]] == expected
    assert (batch["hours_before"][batch["mask"]] > 0).all()


def test_what_is_not_there_is_refused_with_what_is(out, tmp_path):
    with pytest.raises(PeriopError, match="Run `periop build vr_pred`"):
        periop.load("vr_pred", root=tmp_path)
    with pytest.raises(PeriopError, match="no latest paper release"):
        periop.load("vr_pred", root=out, protocol="paper")
    with pytest.raises(PeriopError, match="It has: all"):
        periop.load("vr_general", root=out)["train"]
    with pytest.raises(PeriopError, match="It has: icu_readmission"):
        periop.load("vr_pred", root=out).train.to_numpy("sepsis")


def test_a_later_format_is_refused(out, tmp_path):
    copy = shutil.copytree(periop.load("vr_pred", root=out).path, tmp_path / "it's a [copy]*")
    assert isinstance(periop.load(copy).test.features, pl.DataFrame)
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(PeriopError, match="Upgrade"):
        periop.load(copy)


@pytest.mark.parametrize("cohort", ["vr_general", "dpwm_mimic"])
def test_the_card_and_the_manifest_name_no_patient_and_no_path(out, cohort):
    release = periop.load(cohort, root=out)
    text = (release.path / "README.md").read_text() + (release.path / "manifest.json").read_text()
    ids = {*release.all.samples["subject_id"], *release.all.samples["encounter_id"]}
    assert not [each for each in ids if str(each) in text]
    assert str(out.parent) not in text
    assert "**Synthetic.**" in text
