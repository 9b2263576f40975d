"""examples/study, as the manual runs it, on VitalDB's real cases."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl

import periop

STUDY = Path(__file__).parents[1] / "examples/study"


def test_the_study_is_under_60_lines():
    files = [file for file in STUDY.rglob("*.*") if file.suffix != ".pyc"]
    assert sum(len(file.read_text().splitlines()) for file in files) < 60


def test_a_variant_with_own_work_gives_a_table_and_a_model_that_travels(vitaldb_data, tmp_path):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", STUDY / "run.sh", vitaldb_data], cwd=tmp_path, env=os.environ | path, check=True)

    release = periop.load("older_patients", tmp_path / "out")
    features = release.all.features
    assert features["age"].min() >= 65
    expected = features["albumin_last"] * features["haemoglobin_last"]
    assert expected.count() > 1000
    assert (features["albumin_times_haemoglobin"] - expected).abs().max() < 1e-6

    scores = periop.evaluate(release, tmp_path / "out").filter(label="icu_stay", metric="auroc", design="holdout")
    rows = {line.split(" & ")[0]: line for line in (tmp_path / "scores.tex").read_text().splitlines()}
    assert sorted(scores["model"]) == ["network", "ridge", "xgboost"]
    for model, auroc in scores.select("model", "value").rows():
        assert auroc > 0.8 and rows[model].startswith(f"{model} & {auroc:.3f} &")

    risks = pl.read_csv(tmp_path / "clinic/risks.csv")
    assert sorted(file.name for file in (tmp_path / "clinic").iterdir()) == ["ridge.periop", "risks.csv"]
    assert risks["patient_id"].unique().to_list() == ["made-up"]
    assert 0 < risks.filter(label="icu_stay")["prediction"].item() < 1
    assert "albumin_times_haemoglobin" not in str(risks["missing"].to_list())
