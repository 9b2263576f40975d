import json

import meds
import polars as pl
import pyarrow.parquet as pq
import pytest
from meds_evaluation.evaluate import evaluate_binary_classification
from meds_evaluation.schema import PredictionSchema

from periop.benchmarks.evaluation.evaluate import evaluate
from periop.benchmarks.training.run import train
from periop.releases.meds_export import export_meds
from periop.releases.release import load
from tests.commands import periop


@pytest.mark.parametrize("cohort", ["dpwm_mimic", "dpwm_eicu", "pop_vitaldb", "vr_general"])
def test_the_meds_schemas_accept_the_export(out, tmp_path, cohort):
    folder = tmp_path / "meds"
    assert periop("export", cohort, folder, "--out", out).code == 0
    schemas = {
        "data/*/*.parquet": meds.DataSchema,
        "labels/*/*/*.parquet": meds.LabelSchema,
        "metadata/codes.parquet": meds.CodeMetadataSchema,
        "metadata/subject_splits.parquet": meds.SubjectSplitSchema,
    }
    for pattern, schema in schemas.items():
        files = list(folder.glob(pattern))
        assert files or (cohort, schema) == ("vr_general", meds.LabelSchema)
        for file in files:
            schema.validate(pq.read_table(file))
    meds.DatasetMetadataSchema.validate(json.loads((folder / "metadata/dataset.json").read_text()))

    splits = pl.read_parquet(folder / "metadata/subject_splits.parquet")
    subject = "subject_id" if load(cohort, out).manifest.spec.source == "mimic" else "encounter_id"
    assert sorted(splits["subject_id"]) == sorted(set(load(cohort, out).all.samples[subject]))
    for file in folder.glob("data/*/*.parquet"):
        shard = pl.read_parquet(file)
        assert shard.equals(shard.sort("subject_id", "time", maintain_order=True))
        assert set(shard["subject_id"]) == set(splits.filter(split=file.parent.name)["subject_id"])
        assert set(shard["code"]) <= set(pl.read_parquet(folder / "metadata/codes.parquet")["code"])
    assert "already exists" in periop("export", cohort, folder, "--out", out).text


def test_a_patients_first_label_sees_exactly_its_visible_events(out, tmp_path):
    release = load("dpwm_mimic", out)
    export_meds(release, tmp_path / "meds", out)
    first = release.train.samples.sort("prediction_time").unique("subject_id", keep="first")
    assert len(first) < len(release.train)
    cuts = pl.read_parquet(tmp_path / "meds/labels/mortality/train/0.parquet").group_by("subject_id").min()
    seen = pl.read_parquet(tmp_path / "meds/data/train/0.parquet").join(cuts, on="subject_id")
    ours = release.train.events.join(first, on="sample_id").select("subject_id", "available_at", "code")
    theirs = seen.filter(pl.col("time") <= pl.col("prediction_time")).select("subject_id", "time", "code")
    assert sorted(theirs.rows()) == sorted(ours.rows())


def test_meds_evaluation_reproduces_our_auroc(out, tmp_path):
    release = load("dpwm_vitaldb", out)
    train(release, "nsqip_lr", "quick", "cpu", tmp_path)
    ours = evaluate(release, tmp_path).filter(label="long_stay", metric="auroc").row(0, named=True)
    export_meds(release, tmp_path / "meds", tmp_path)
    (file,) = (tmp_path / "meds/predictions/long_stay").glob(f"*/{ours['design']}-*.parquet")
    PredictionSchema.validate(pq.read_table(file))
    theirs = evaluate_binary_classification(pl.read_parquet(file))["samples_equally_weighted"]["roc_auc_score"]
    assert theirs == pytest.approx(ours["value"], abs=1e-9)
