"""External tests are declared in the specs."""

import polars as pl

from periop.pipelines.assets.graph import benchmark_assets
from periop.pipelines.run import Run
from periop.releases.layout import scores_folder
from periop.releases.release import load
from tests.commands import periop

SPEC = """
name: {name}
source: {source}
description: Another hospital.
role: external
settings: {{split: {{method: external}}}}
labels:
  mortality: {{outcome: mortality, description: Death in hospital}}
"""


def external(folder, name, source, tests):
    folder.mkdir(exist_ok=True)
    declared = f"external_test_of: {tests}" if tests else ""
    (folder / f"{name}.yaml").write_text(SPEC.format(name=name, source=source) + declared)
    (folder / f"{name}.sql").write_text("SELECT encounter_id, operated_at AS prediction_time FROM encounters")
    return folder


def test_several_cohorts_test_one_and_each_has_its_own_fit(hospital, tmp_path):
    own = external(tmp_path / "own", "seoul", "vitaldb", "dpwm_mimic")
    external(own, "undeclared", "vitaldb", None)
    out, dumps = tmp_path / "out", [f"--source={name}={hospital / name}" for name in ("mimic", "eicu", "vitaldb")]

    cohorts = ["dpwm_eicu", "seoul", "undeclared", "--cohorts", own]
    ended = periop("benchmark", *cohorts, *dumps, "--models", "nsqip_lr", "--out", out)

    assert ended.code == 0, ended.text
    assert "undeclared has no scores. Add `external_test_of: COHORT` to its spec" in ended.text
    home = scores_folder(out, load("dpwm_mimic", out))
    fits = home / "models/nsqip_lr/quick"
    assert {fit.name for fit in fits.glob("transfer*")} == {"transfer-seed0", "transfer-seoul-seed0"}

    def rows(file, design):
        return pl.read_parquet(file).filter(design=design).select("sample_id", "label", "prediction")

    for cohort, fit in {"dpwm_eicu": "transfer-seed0", "seoul": "transfer-seoul-seed0"}.items():
        stored = rows(scores_folder(out, load(cohort, out)) / "predictions/nsqip_lr.parquet", "external")
        assert stored.height and stored.equals(rows(fits / fit / "predictions.parquet", "external"))
    at_home = rows(home / "predictions/nsqip_lr.parquet", "transfer_source")
    assert at_home.height and at_home.equals(rows(fits / "transfer-seed0/predictions.parquet", "transfer_source"))


def test_the_costly_experiments_are_for_the_cohorts_that_have_an_external_test(tmp_path):
    def costly(run):
        keys = (key.path for asset in benchmark_assets(run, ["dpwm_mimic", "dpwm_vitaldb"]) for key in asset.keys)
        return {path[0] for path in keys if path[-1] == "ablations"}

    assert costly(Run()) == {"dpwm_mimic"}
    assert costly(Run(cohorts=external(tmp_path, "boston", "mimic", "dpwm_vitaldb"))) == {"dpwm_mimic", "dpwm_vitaldb"}
