"""A source is one folder and its availability rules, which another package can bring. Shared code names no source."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import periop
from periop.sources.descriptor import source_folders

ROOT = Path(__file__).parents[2]
TOY = Path(__file__).with_name("toy")
PACKAGE = [
    "sources",
    "cohorts",
    "features",
    "leakage",
    "releases",
    "models",
    "benchmarks",
    "pipelines",
    "src/periop/*.py",
]
MAY_NAME_A_SOURCE = (
    *(f"{home}/{source}/" for home in ("sources", "leakage/availability") for source in source_folders()),
    "cohorts/specs/",
    "pipelines/shortcuts.py",  # --mimic, --eicu and --vitaldb
    "sources/synthetic/",  # it writes each source's files
    "benchmarks/speed/",  # these, and the next, run on named cohorts
    "benchmarks/whatif/counterfactual.py",
    "benchmarks/report/papers.yaml",  # the papers' figures, by cohort
)


def code_of(file):
    """Without comments and docstrings, which may give a source as an example."""
    text = file.read_text(encoding="utf-8")
    if file.suffix != ".py":
        return re.sub("--.*" if file.suffix == ".sql" else "#.*", "", text)
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def test_shared_code_names_no_source():
    files = (file for part in PACKAGE for path in ROOT.glob(part) for file in (path, *path.rglob("*")))
    shared = [
        file
        for file in files
        if file.suffix in (".py", ".sql", ".yaml", ".jinja", ".j2")
        and not file.relative_to(ROOT).as_posix().startswith(MAY_NAME_A_SOURCE)
    ]
    assert len(shared) > 200
    assert [str(file.relative_to(ROOT)) for file in shared if re.search("(?i)mimic|eicu|vitaldb", code_of(file))] == []


@pytest.fixture
def clinic(tmp_path):
    """Runs periop with a copy of the toy package installed. Results come back at 07:00, 08:00 or 09:00."""
    shutil.copytree(TOY, tmp_path / "site")
    installed = "".join(f"{file.relative_to(TOY)},,\n" for file in TOY.rglob("*.*") if file.is_file())
    (tmp_path / "site/toy_clinic-1.0.dist-info/RECORD").write_text(installed)  # as pip lists a library's files
    (tmp_path / "dump").mkdir()
    stays = [
        f"{n},{100 + n},{20 + n % 60},Colectomy,2020-01-02 08:00,2020-01-05 10:00,{int(n % 5 == 0)}" for n in range(90)
    ]
    results = [f"{n},CREA,{88.4 + n},2020-01-02 06:00,2020-01-02 0{7 + n % 3}:00" for n in range(90)]
    (tmp_path / "dump/stays.csv").write_text("\n".join(["patient,stay,age,operation,operated,home,died", *stays]))
    (tmp_path / "dump/results.csv").write_text("\n".join(["patient,test,result,drawn,reported", *results]))

    def run(*arguments):
        path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
        command = [Path(sys.executable).with_name("periop"), *arguments, "--source", "clinic=dump"]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
        )

    return run


def test_another_packages_source_is_built_checked_and_scored(clinic, tmp_path):
    ended = clinic("benchmark", "--models", "xgboost")

    assert ended.returncode == 0, ended.stderr
    release = periop.load("clinic_deaths", root=tmp_path / "out")  # here, where the package is not installed
    assert release.all.samples["label_mortality"].sum() == 18
    assert release.all.features["creatinine_last"].count() == 30
    assert release.all.features["creatinine_last"][0] == pytest.approx(1, abs=0.001)
    assert {"future_blindness", "label_blindness"} <= {check.name for check in release.manifest.checks if check.passed}
    assert not any(check.failed for check in periop.verify(release.path))
    [scores] = (tmp_path / "out/scores").rglob("scores.parquet")
    assert pl.read_parquet(scores).filter(metric="auroc")["value"].count() == 1


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_editing_it_redoes_its_steps(clinic, tmp_path):
    assert clinic("build").returncode == 0
    assert "(unchanged)" in clinic("build").stdout

    edit(tmp_path / "site/toy_clinic/events/results.sql", "converted(", "2 * converted(")
    told = clinic("build").stderr
    assert "Redoing clinic_deaths/events, as toy_clinic/events/results.sql changed" in told
    release = periop.load("clinic_deaths", root=tmp_path / "out")
    assert release.all.features["creatinine_last"][0] == pytest.approx(2, abs=0.001)

    edit(tmp_path / "site/toy_clinic/descriptor.yaml", "Toy clinic", "Our clinic")
    assert "Redoing clinic_deaths/cohort, as toy_clinic/descriptor.yaml changed" in clinic("build").stderr


def test_editing_one_source_leaves_the_others_alone(hospital, tmp_path):
    package = shutil.copytree(Path(periop.__file__).parent, tmp_path / "src/periop")

    def build(*cohorts):
        dumps = [f"--source={source}={hospital / source}" for source in ("eicu", "vitaldb")]
        command = [Path(sys.executable).with_name("periop"), "build", *cohorts, *dumps]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)

    build("dpwm_eicu", "pop_vitaldb")  # in one process, whose caches then hold both sources
    for file in (*package.glob("sources/eicu/**/*.*"), *package.glob("leakage/availability/eicu/*")):
        if file.suffix in (".sql", ".yaml"):
            file.write_text(file.read_text() + "\n")
    again = build("pop_vitaldb")
    assert "(unchanged)" in again.stdout and "Redoing" not in again.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("toy_clinic/events/results.sql", "known_at(drawn, reported, report_delay())", "drawn", "results rows"),
        ("toy_clinic-1.0.dist-info/entry_points.txt", "clinic = toy_rules", "", "has no availability rules"),
        ("toy_clinic/descriptor.yaml", "timeline:", "time_line:", "descriptor.yaml: timeline"),
    ],
)
def test_its_mistakes_are_refused(clinic, tmp_path, file, old, new, message):
    edit(tmp_path / "site" / file, old, new)

    ended = clinic("build")

    assert ended.returncode == 1 and message in " ".join(ended.stderr.split())
    assert not (tmp_path / "out/releases").exists()
