"""From a strange extract to a checked release, and the leaks that must block one."""

import runpy
import shutil
from contextlib import chdir

import polars as pl
import pytest

from periop.releases.blocking import CheckFailed
from periop.releases.build import build_release
from tests.commands import periop
from tests.leakage.test_planted_leaks import ROOT, Planted, plant
from tests.sources.own.extracts import staged, write, write_meds

EXAMPLE = ROOT / "examples" / "own_data"


@pytest.fixture
def extract(tmp_path):
    with chdir(tmp_path):
        runpy.run_path(str(EXAMPLE / "write_extract.py"))
    return tmp_path / "extract"


def as_meds(extract):
    cases, labs = (pl.read_csv(extract / name, try_parse_dates=True) for name in ("theatre.csv", "labs.csv"))
    parts = [
        cases.select("MRN", time=pl.datetime(2023 - pl.col("Age"), 1, 1), code=pl.lit("MEDS_BIRTH")),
        cases.select("MRN", time="Admitted", code=pl.lit("Visit/IP"), end="Discharged"),
        cases.select("MRN", time="Into theatre", code=pl.lit("ICD10PCS/0DTF0ZZ")),
        labs.filter(Test="CREA").select(
            "MRN", time="Collected", code=pl.lit("C"), numeric_value="Result", unit="Units"
        ),
    ]
    events = pl.concat(parts, how="diagonal").with_columns(subject_id=pl.col("MRN").str.slice(1).cast(int))
    return write_meds(extract.with_name("meds"), events.drop("MRN").to_dicts(), parents={"C": "LOINC/2160-0"})


def test_map_drafts_the_file_and_then_lists_what_is_left(extract):
    file = extract / "source.yaml"
    assert "Replace each FILL_IN" in periop("map", extract).text
    assert "line 8: operations.columns.started_at: theatre.csv has no column FILL_IN" in periop("map", extract).text
    file.write_text(draft := file.read_text().replace("FILL_IN", "Into theatre"))

    text = periop("map", extract).text

    assert "CREA: creatinine # 1,200 rows HGB: haemoglobin # 1,200 rows # VITD3: ? # 600 rows" in text
    assert "# Lap chole: ?" in text and "# W: one of F, M, unknown" in text and "hip_replacement" in text
    assert file.read_text() == draft
    shutil.copy(EXAMPLE / "source.yaml", file)
    assert "Every name is placed" in periop("map", extract).text


def test_a_drafted_name_stays_text(tmp_path):
    folder = write(tmp_path / "extract", {"operation": "x: [1]\n#'\"", "odd: {name}": "1"})
    assert periop("map", folder).code == 0
    assert "1 of 1 operations have a name that periop could not place" in staged(folder).notes[0]


@pytest.mark.parametrize("cohort", ["dpwm_tables", "dpwm_meds"])
def test_a_release_passes_its_checks_and_a_planted_leak_blocks_it(extract, tmp_path, monkeypatch, cohort):
    shutil.copy(EXAMPLE / "source.yaml", extract)
    edit = ("sources/tables/events/diagnoses.sql", "at_latest(recorded_at)", "recorded_at - INTERVAL 60 DAYS")
    if cohort == "dpwm_meds":
        (extract := as_meds(extract)).joinpath("source.yaml").write_text("measurements: {delay_hours: 36}")
        edit = ("sources/tables/events/measurements.sql", " + to_minutes(delay_minutes)", "")
    spec = plant(Planted("", "", cohort, ""), monkeypatch)
    dump = staged(extract, spec.source)

    release = build_release(spec, dump, tmp_path / "sound")

    assert {check.result for check in release.manifest.checks} == {"passed", "not applicable"}
    card = (release.path / "README.md").read_text()
    assert "It is assumed that each was known" in card and dump.choices[0] in card
    with pytest.raises(CheckFailed, match=f"{edit[0].split('/')[-1][:-4]} rows"):
        build_release(plant(Planted("", "", cohort, "", edits=[edit]), monkeypatch), dump, tmp_path / "leaky")
