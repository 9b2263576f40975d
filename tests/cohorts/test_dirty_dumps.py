"""The full databases cannot be run here, so their reported faults are put into the synthetic hospital."""

from pathlib import Path

import pytest

from periop.releases.build import build_release
from periop.sources.staging import stage
from periop.warehouse import connect, run_sql, write_parquet
from tests.cohorts.patients import SPECS

DIRT = Path(__file__).with_name("dirt")


def dirty_copy(clean, folder, share=0.04):
    folder.mkdir()
    with connect() as db:
        db.execute("SET threads = 1; SET preserve_insertion_order = true")  # the dirt goes by rowid
        db.execute(f"CREATE MACRO drawn(id, fault) AS md5_number_lower(fault || id) % 1000 < {1000 * share}")
        for name, file in clean.files.items():
            db.read_parquet(str(file)).to_table(name)
        run_sql(db, DIRT / f"{clean.source}.sql")
        for name in clean.files:
            write_parquet(db, f"FROM {name}", folder / f"{name}.parquet")
    return folder


@pytest.mark.parametrize("cohort", ["vr_general", "vr_pred", "dpwm_mimic", "dpwm_eicu", "dpwm_vitaldb"])
def test_a_dump_with_the_reported_faults_is_neither_refused_nor_blocked(hospital, shared, tmp_path, cohort):
    spec = SPECS[cohort]
    clean = stage(spec.source, hospital / spec.source, shared / "out" / "staged")
    dirty = stage(spec.source, dirty_copy(clean, tmp_path / "dump"), tmp_path / "staged")

    release = build_release(spec, dirty, tmp_path)

    assert not any(check.failed for check in release.manifest.checks)
    assert any(finding.problem == "implausible value" for finding in release.manifest.findings)
