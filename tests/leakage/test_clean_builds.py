"""A sound pipeline raises no alarm, and a paper's protocol fails only the checks that its spec says it will."""

import pytest

import periop
from periop.cohorts.spec import load_specs
from periop.pipelines.run import Run
from periop.releases.build import build_release
from periop.sources.staging import stage
from periop.sources.synthetic.hospital import SOURCES

SPECS = {name: spec for name, spec in load_specs().items() if spec.source in SOURCES}
REAL = {"mimic": "mimic_demo", "eicu": "eicu_demo", "vitaldb": "vitaldb_data"}


def failed(release):
    return {check.name for check in release.manifest.checks if check.failed}


@pytest.mark.parametrize("cohort", SPECS)
def test_the_synthetic_hospital_passes_and_every_sample_is_rebuilt(out, cohort):
    release = periop.load(cohort, root=out)

    blindness = next(check for check in release.manifest.checks if check.name == "future_blindness")
    assert not failed(release)
    assert SPECS[cohort].role == "descriptive" or blindness.details["samples"] == len(release.all)


@pytest.mark.parametrize("cohort", [name for name, spec in SPECS.items() if not spec.needs_recordings])
def test_the_real_data_pass(request, shared, tmp_path, cohort):
    spec = SPECS[cohort]
    staged = stage(spec.source, request.getfixturevalue(REAL[spec.source]), shared / "real-staged")

    assert not failed(build_release(spec, staged, tmp_path))


@pytest.mark.parametrize(
    ("cohort", "failures"),
    [("pop_mimic", {"future_blindness", "patient_split"}), ("dpwm_eicu", {"future_blindness"})],
)
def test_a_paper_release_is_published_with_its_failures_on_record(hospital, shared, tmp_path, cohort, failures):
    spec = SPECS[cohort].under("paper")
    staged = stage(spec.source, hospital / spec.source, shared / "out" / "staged")

    assert failures <= failed(build_release(spec, staged, tmp_path)) <= set(spec.expected_failures)


@pytest.mark.parametrize("sample_id", ["encounter_id * 1_000_000_000_000", "9_223_372_036_854_775_807 - encounter_id"])
def test_a_cohorts_own_large_sample_ids_raise_no_alarm(hospital, tmp_path, sample_id):
    (tmp_path / "own.yaml").write_text(
        "{name: own, source: vitaldb, description: Large ids., anchor: end_of_surgery,\n"
        " labels: {long_stay: {outcome: long_stay, description: A long stay}}}"
    )
    (tmp_path / "own.sql").write_text(
        f"SELECT {sample_id} AS sample_id, encounter_id, surgery_ended_at AS prediction_time FROM encounters"
    )
    manifest = Run(vitaldb=hospital / "vitaldb", out=tmp_path / "out", cohorts=tmp_path).build("own").publish()
    assert not any(check.failed for check in manifest.checks)
