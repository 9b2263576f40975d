"""Nothing is lost, half-written or stale when a build is killed, starved, raced or changed."""

import resource
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from periop import files
from periop.errors import PeriopError
from periop.pipelines.run import Run
from periop.releases import build as build_module
from periop.releases.release import load
from periop.releases.release_files import hash_outputs

PERIOP = Path(sys.executable).with_name("periop")
COHORT = "pop_vitaldb"


@pytest.fixture
def undisturbed(out):
    return load(COHORT, out)


def whole_releases(out):
    """The names of all visible releases, each of which must be complete."""
    folders = list((out / "releases" / COHORT).glob("[!.]*"))
    for folder in folders:
        manifest = load(folder).manifest
        assert hash_outputs(folder) == manifest.outputs and (folder / "README.md").is_file()
        assert not any(check.failed for check in manifest.checks)
    return {folder.name for folder in folders}


def build_command(hospital, out):
    return [PERIOP, "build", COHORT, "--vitaldb", hospital / "vitaldb", "--out", out]


def test_fifty_kills_leave_only_whole_releases(hospital, undisturbed, tmp_path):
    shutil.copytree(undisturbed.path, tmp_path / "releases" / COHORT / "older")
    command = [sys.executable, Path(__file__).with_name("kill_builds.py"), hospital / "vitaldb", tmp_path, "50"]
    codes = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as killer:
        for line in killer.stdout:
            codes.append(int(line))
            assert {"older"} <= whole_releases(tmp_path) <= {"older", undisturbed.version}
            assert codes[-1] < 0 or load(COHORT, tmp_path).version == undisturbed.version
            killer.stdin.write("\n")
    assert sum(code < 0 for code in codes) == 50 and max(codes) == 0
    assert Run(vitaldb=hospital / "vitaldb", out=tmp_path).build(COHORT).publish().version == undisturbed.version


@pytest.mark.parametrize("room", [2_000, 20_000], ids=["while staging", "while building"])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(hospital, undisturbed, tmp_path, room):
    shutil.copytree(undisturbed.path, tmp_path / "releases" / COHORT / "older")
    run = Run(vitaldb=hospital / "vitaldb", out=tmp_path)
    if room > 2_000:
        run.stage("vitaldb")
    full = subprocess.run(
        build_command(hospital, tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1 and "Free some disk space" in full.stderr and "Traceback" not in full.stderr
    assert whole_releases(tmp_path) == {"older"}
    assert run.build(COHORT).publish().version == undisturbed.version


def test_two_builds_into_one_folder_agree_at_any_thread_count(hospital, undisturbed, tmp_path, monkeypatch):
    builds = []
    for threads in ("1", "4"):
        monkeypatch.setenv("PERIOP_THREADS", threads)
        builds.append(subprocess.Popen(build_command(hospital, tmp_path), stdout=subprocess.DEVNULL))
    assert [build.wait() for build in builds] == [0, 0]
    assert whole_releases(tmp_path) == {undisturbed.version}


def test_a_changed_input_spec_sql_file_or_periop_is_never_served_stale(hospital, leaky_cohorts, tmp_path, monkeypatch):
    dump = shutil.copytree(hospital / "vitaldb", tmp_path / "dump", ignore=shutil.ignore_patterns("*.vital"))
    seen = []

    def work_is_new():
        folder = Run(vitaldb=dump, out=tmp_path, cohorts=leaky_cohorts).build("leaky").folder
        seen.append(folder)
        return seen.count(folder) == 1

    def replace(file, old, new):
        file.write_bytes(file.read_bytes().replace(old, new, 1))

    assert work_is_new() and not work_is_new()
    replace(dump / "clinical_data.csv", b",F,", b",M,")
    assert work_is_new()
    replace(leaky_cohorts / "leaky.yaml", b"Over 7", b"Above 7")
    assert work_is_new()
    replace(leaky_cohorts / "leaky.sql", b"SELECT", b"SELECT DISTINCT")
    assert work_is_new()
    monkeypatch.setattr(build_module, "version", lambda name: "99")
    assert work_is_new()

    package = shutil.copytree(files.PACKAGE, tmp_path / "periop", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(files, "PACKAGE", package)
    monkeypatch.setattr(build_module, "code_fingerprint", files.code_fingerprint.__wrapped__)
    assert not work_is_new()
    replace(package / "features/visibility.sql", b"<", b"<=")
    assert work_is_new()


def test_a_deleted_release_is_built_again_and_an_altered_one_is_refused(hospital, undisturbed, tmp_path):
    build = Run(vitaldb=hospital / "vitaldb", out=tmp_path).build(COHORT)
    folder = shutil.copytree(undisturbed.path, tmp_path / "releases" / COHORT / undisturbed.version)
    shutil.copy(folder / "test/events.parquet", folder / "train/events.parquet")
    with pytest.raises(PeriopError, match="changed after it was published"):
        build.publish()
    shutil.rmtree(folder)
    build.publish()
    shutil.rmtree(folder)
    assert not build.published()
    build.publish()
    assert whole_releases(tmp_path) == {undisturbed.version}


def test_a_dump_as_users_hold_it_gives_the_same_version(hospital, out, tmp_path):
    """Every table in another form, with its rows and columns reversed, read-only, deep in an awkward path."""
    download = tmp_path / 'Zoë\'s "MIMIC" [v3]'
    folder = download / "physionet.org/files/mimiciv/3.1"
    folder.mkdir(parents=True)
    shutil.copy(hospital / "mimic/SYNTHETIC.json", folder)
    for number, file in enumerate(sorted(hospital.glob("mimic/*/*.csv.gz"))):
        rows = pl.read_csv(file, infer_schema=False).reverse()
        rows = rows.select(*reversed(rows.columns), extra=pl.lit("a, b")).rename(str.upper)
        name = file.name.removesuffix(".csv.gz").upper()
        if number % 2:
            rows.write_csv(folder / f"{name}.CSV", include_bom=True, line_terminator="\r\n")
        else:
            rows.write_parquet(folder / f"{name}.parquet")
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    held = Run(mimic=download, out=tmp_path / "résumé's [out]=1").build("dpwm_mimic").publish()
    assert held.version == load("dpwm_mimic", out).version
