"""From synthetic files in INSPIRE's format, 3% of whose rows have each reported fault, to releases and scores."""

import gzip
import shutil
from pathlib import Path

import polars as pl
import pytest

import periop
from periop.benchmarks.training.job import Job
from periop.cohorts.build import build_cohort
from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.releases.blocking import CheckFailed
from periop.releases.build import build_release
from periop.sources.staging import stage
from periop.warehouse import connect
from tests.commands import periop as command
from tests.leakage.test_planted_leaks import Planted, plant
from tests.sources.inspire.synthetic import write_inspire

EXAMPLE = Path(__file__).parents[3] / "examples" / "inspire"


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return write_inspire(tmp_path_factory.mktemp("inspire") / "1.4.2", operations=400)


@pytest.fixture(scope="module")
def staged(dump):
    return stage("inspire", dump, dump.parent / "staged")


@pytest.fixture(scope="module")
def scored(dump, hospital):
    """Both cohorts, and the example of an external test."""
    sources = ["--source", f"inspire={dump}", "--vitaldb", hospital / "vitaldb", "--cohorts", EXAMPLE]
    cohorts, out = ["dpwm_inspire", "pop_inspire", "inspire_external"], dump.parent / "out"
    ended = command("benchmark", *cohorts, *sources, "--models", "asa", "--out", out)
    assert ended.code == 0, ended.text
    return out


@pytest.mark.parametrize("cohort", ["dpwm_inspire", "pop_inspire", "inspire_external"])
def test_a_cohort_passes_every_check_and_is_scored_and_reported(scored, cohort):
    release = periop.load(cohort, root=scored)

    assert {check.result for check in release.manifest.checks} == {"passed", "not applicable"}
    assert "has not met the real" in (release.path / "README.md").read_text()
    [scores] = (scored / "scores" / cohort).rglob("scores.parquet")
    assert pl.read_parquet(scores).filter(metric="auroc")["value"].count()
    assert cohort in (scored / "report.html").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("diagnosis", "greatest(day_end(time), stay_end)", "day_end(time)", "diagnosis rows"),
        ("operations", "started_at - INTERVAL 1 MINUTE", "at_minute(opdate)", "operations rows"),
    ],
    ids=["an admission's own diagnoses count", "ASA counts from its operation's date"],
)
def test_a_planted_leak_blocks_the_release(staged, tmp_path, monkeypatch, file, old, new, says):
    edits = [(f"sources/inspire/events/{file}.sql", old, new)]
    spec = plant(Planted("", "", "dpwm_inspire", says, edits=edits), monkeypatch)

    with pytest.raises(CheckFailed, match=f"future_blindness.*{says}"):
        build_release(spec, staged, tmp_path)


def test_the_external_test_drops_and_counts_every_operation_of_a_linked_patient(scored, dump):
    operations = pl.read_csv(dump / "operations.csv.gz", infer_schema=False)
    linked = operations.drop_nulls("case_id")["subject_id"].cast(int).implode()
    whole, external = (periop.load(name, root=scored) for name in ("dpwm_inspire", "inspire_external"))
    dropped = whole.all.samples.filter(pl.col("subject_id").is_in(linked))

    assert {*external.all.samples["sample_id"]} == {*whole.all.samples["sample_id"]} - {*dropped["sample_id"]}
    assert external.manifest.summary.attrition[-1].removed == len(dropped) > operations["case_id"].count()
    assert whole.manifest.summary.counts["patients_in_vitaldb"] == dropped["subject_id"].n_unique()


def edited_example(folder, file, old, new):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    return folder


def test_dropping_by_operation_is_found_out(staged, tmp_path):
    by_operation = "encounter_id IN (SELECT op_id FROM operations WHERE case_id IS NULL)"
    spec = load_specs(edited_example(tmp_path, "unlinked.sql", "NOT in_vitaldb", by_operation))["inspire_external"]

    with connect() as db, pytest.raises(PeriopError, match=r"leaves in \d+ patients who are linked to VitalDB"):
        build_cohort(db, spec, staged)


def test_a_spec_that_keeps_the_linked_patients_is_refused_in_either_direction(tmp_path):
    edited_example(tmp_path, "inspire_external.yaml", "not_in_vitaldb:", "other:")
    with pytest.raises(PeriopError, match=r"line 7.*inspire_external keeps patients who are also in VitalDB"):
        load_specs(tmp_path)

    edited_example(tmp_path, "inspire_external.yaml", "dpwm_vitaldb", "dpwm_inspire")
    spec = tmp_path / "inspire_external.yaml"
    spec.write_text(spec.read_text().replace("source: inspire", "source: vitaldb"))
    with pytest.raises(PeriopError, match="dpwm_inspire keeps patients who are also in VitalDB"):
        load_specs(tmp_path)


def test_from_python_the_releases_own_counts_decide(scored, tmp_path):
    def release(cohort, role):
        found = periop.load(cohort, root=scored)
        spec = found.manifest.spec.model_copy(update={"role": role})
        vars(found)["manifest"] = found.manifest.model_copy(update={"spec": spec})
        return found

    def job(trained, tested):
        return Job(release(trained, "train"), "asa", "quick", "cpu", tmp_path, release(tested, "external"))

    for pair in (("dpwm_vitaldb", "dpwm_inspire"), ("dpwm_inspire", "dpwm_vitaldb")):
        with pytest.raises(PeriopError, match="dpwm_inspire keeps patients who are also in VitalDB"):
            job(*pair)
    assert "transfer" in {task.design for task in job("inspire_external", "dpwm_vitaldb").tasks()}


def copy_with(dump, tmp_path, table, edit):
    """The dump with one table rewritten, as plain CSV."""
    folder = shutil.copytree(dump, tmp_path / "dump")
    packed = folder / f"{table}.csv.gz"
    edit(pl.read_csv(gzip.decompress(packed.read_bytes()), infer_schema=False)).write_csv(folder / f"{table}.csv")
    packed.unlink()
    return folder


def test_ward_vitals_does_not_stand_in_for_vitals(dump, tmp_path):
    shutil.copytree(dump, tmp_path / "dump", ignore=shutil.ignore_patterns("vitals.csv.gz"))

    staged = stage("inspire", tmp_path / "dump", tmp_path / "staged")

    assert (staged.absent, staged.rows["ward_vitals"]) == (["vitals"], 400 * 70)


@pytest.mark.parametrize("as_parquet", [False, True])
def test_an_older_medications_table_keeps_its_further_ingredients(dump, tmp_path, as_parquet):
    def older(rows):
        return rows.select(
            "subject_id", "chart_time", "drug_name", "route", "atc_code", drug_name2=pl.lit("valsartan ")
        )

    file = copy_with(dump, tmp_path, "medications", older) / "medications.csv"
    if as_parquet:
        pl.read_csv(file).write_parquet(file.with_suffix(".parquet"))
        file.unlink()

    read = pl.read_parquet(stage("inspire", file.parent, tmp_path / "staged").files["medications"])
    assert read.select("drug_name2", "drug_name3").unique().rows() == [("valsartan", None)]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows: rows.drop("allcause_death_time"), "missing column allcause_death_time"),
        (lambda rows: rows.with_columns(pl.col("icd10_pcs").replace("02100", "2100")), "icd10_pcs: '2100'"),
    ],
    ids=["a version without the registry", "a lost leading zero"],
)
def test_operations_that_would_be_misread_are_refused(dump, tmp_path, edit, message):
    with pytest.raises(PeriopError, match=message):
        stage("inspire", copy_with(dump, tmp_path, "operations", edit), tmp_path / "staged")
