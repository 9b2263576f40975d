"""Code that reads files for itself, or remembers an earlier call."""

import gzip
import subprocess
import sys
from contextlib import closing
from functools import cache

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from sklearn.preprocessing import StandardScaler
from typer.testing import CliRunner

from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.leakage.audit import audit
from periop.leakage.auditing.files import FileWatch
from periop.leakage.auditing.kernel import KernelWatch
from periop.leakage.auditing.verdict import FILES
from periop.pipelines.cli import app
from periop.sources.staging import stage

SPEC = load_specs()["dpwm_vitaldb"]
CASES = "samples JOIN clinical_data ON caseid = encounter_id"
SOUND = f"SELECT sample_id, weight FROM {CASES}"


@pytest.fixture(scope="module")
def staged(hospital, shared):
    return stage("vitaldb", hospital / "vitaldb", shared / "out" / "staged")


@pytest.fixture
def no_kernel(monkeypatch):
    """As on macOS or Windows."""
    monkeypatch.setattr(KernelWatch, "_add", lambda self, folder: False)


@pytest.fixture
def kernel(staged):
    with closing(FileWatch(staged, []).kernel) as watch:
        if watch.has_gaps:
            pytest.skip("this system does not report the files that a process opens")


def files_named(proof):
    return [source for leak in proof.leaks if leak.name == FILES for source in leak.sources]


def second_connection(file):
    with duckdb.connect() as other:
        return other.sql(f"FROM '{file}'").fetchall()


CSV_READERS = {
    "open": lambda file: file.read_bytes(),
    "duckdb": lambda file: duckdb.sql(f"FROM '{file}'").fetchall(),
    "duckdb.connect": second_connection,
    "pandas": pd.read_csv,
    "polars": lambda file: pl.read_csv(file, infer_schema=False),
    "polars lazy": lambda file: pl.scan_csv(str(file), infer_schema=False).collect(),
    "pyarrow": pyarrow.csv.read_csv,
}
PARQUET_READERS = {
    "pandas": pd.read_parquet,
    "polars": pl.read_parquet,
    "polars list": lambda file: pl.scan_parquet([file]).collect(),
    "polars glob": lambda file: pl.read_parquet(f"{file.parent}/clinical*.parquet"),
    "pyarrow": pq.read_table,
    "pyarrow file": lambda file: pq.ParquetFile(file).read(),
    "pyarrow dataset": lambda file: pyarrow.dataset.dataset(file).to_table(),
}


def patient_files_read(staged, read, file):
    watch = FileWatch(staged, [])
    with closing(watch.kernel), watch.watching([]):
        read(file)
    return watch.patient_data


@pytest.mark.parametrize("reader", CSV_READERS)
def test_the_usual_readers_of_the_dump_are_seen_on_any_system(staged, no_kernel, reader):
    file = staged.raw["clinical_data"]

    assert patient_files_read(staged, CSV_READERS[reader], file) == {file.resolve()}


@pytest.mark.parametrize("reader", PARQUET_READERS)
def test_the_usual_readers_of_a_staged_table_are_seen_on_any_system(staged, no_kernel, reader):
    file = staged.files["clinical_data"]

    assert patient_files_read(staged, PARQUET_READERS[reader], file) == {file}


@pytest.mark.parametrize(
    "read",
    [
        lambda file: pa.memory_map(str(file)).read(),
        lambda file: pl.sql(f"SELECT * FROM read_parquet('{file}')").collect(),
    ],
)
def test_the_system_reports_any_other_reader(staged, kernel, read):
    file = staged.files["clinical_data"]

    assert patient_files_read(staged, read, file) == {file}


def test_another_process_that_reads_the_dump_meanwhile_raises_no_alarm(staged, kernel):
    def read(file):
        subprocess.run([sys.executable, "-c", "import sys; open(sys.argv[1]).read()", file], check=True)

    assert patient_files_read(staged, read, staged.raw["clinical_data"]) == set()


@pytest.mark.parametrize("place", ["dump", "staged", "copy"])
def test_target_encoding_from_a_file_is_a_leak(staged, tmp_path, no_kernel, place):
    file = staged.files["clinical_data"] if place == "staged" else staged.raw["clinical_data"].resolve()
    if place == "copy":
        (tmp_path / "mine.csv.gz").write_bytes(gzip.compress(file.read_bytes()))
        file = tmp_path / "mine.csv.gz"
    query = f"""
        SELECT sample_id, risk FROM {CASES}
        JOIN (SELECT department, avg(death_inhosp) AS risk FROM '{file}' GROUP BY ALL) USING (department)
    """

    proof = audit(lambda db: db.sql(query), SPEC, staged)

    assert [(leak.name, leak.sources) for leak in proof.leaks] == [(FILES, (str(file),))]
    assert not proof.passed


def test_reading_the_labels_of_a_release_at_import_fails_the_command(hospital, tmp_path):
    options = ["dpwm_vitaldb", "--vitaldb", str(hospital / "vitaldb"), "--out", str(tmp_path)]
    assert CliRunner().invoke(app, ["build", *options]).exit_code == 0
    (tmp_path / "prior.py").write_text(
        f"import periop\nRATE = periop.load('dpwm_vitaldb', root={str(tmp_path)!r}).train.samples"
        "['label_mortality'].mean()"
    )
    (tmp_path / "mine.py").write_text(
        "from prior import RATE\ndef features(db): return db.sql(f'SELECT sample_id, {RATE} AS prior FROM samples')"
    )

    for _ in range(2):  # the second audit imports `prior` again
        ended = CliRunner().invoke(app, ["audit", str(tmp_path / "mine.py"), *options])

        assert ended.exit_code == 3, ended.exception
        assert "samples.parquet" in ended.output.partition("Covered")[0]


@pytest.mark.parametrize("reader", CSV_READERS)
def test_a_code_list_is_no_leak_and_the_verdict_names_it(staged, tmp_path, reader):
    codes = tmp_path / "codes.csv"
    codes.write_text("department,weight\nUrology,2\n")

    def features(db):
        CSV_READERS[reader](codes)
        return db.sql(SOUND)

    proof = audit(features, SPEC, staged)

    assert (proof.passed, proof.coverage.files_not_blinded) == (True, (codes,))
    assert proof.not_covered[0].startswith(f"{codes} was read and not blinded")


def test_a_dictionary_of_the_dump_is_no_leak(hospital, shared):
    mimic = stage("mimic", hospital / "mimic", shared / "out" / "staged")

    assert patient_files_read(mimic, pd.read_csv, mimic.raw["d_labitems"]) == set()
    assert patient_files_read(mimic, pd.read_csv, mimic.raw["patients"]) == {mimic.raw["patients"].resolve()}


def test_the_verdict_claims_no_watch_that_the_system_refused(staged, no_kernel):
    proof = audit(lambda db: db.sql(SOUND), SPEC, staged)

    assert "any library" not in proof.covered["files read"]
    assert any("this system does not report them" in gap for gap in proof.not_covered)


def test_a_scratch_file_is_harmless_and_a_cache_on_disk_cannot_be_audited(staged, tmp_path):
    def through_a_file(db):
        db.sql(SOUND).pl().write_parquet(tmp_path / "scratch.parquet")
        return pl.read_parquet(tmp_path / "scratch.parquet")

    def cached(db):
        if not (file := tmp_path / "mean.txt").exists():
            file.write_text(str(db.sql(SOUND).pl()["weight"].mean()))
        return db.sql(f"SELECT sample_id, weight - {file.read_text()} AS weight FROM {CASES}")

    proof = audit(through_a_file, SPEC, staged)
    assert (proof.passed, proof.coverage.files_not_blinded) == (True, ())
    with pytest.raises(PeriopError, match=r"mean\.txt, which an earlier call of it wrote"):
        audit(cached, SPEC, staged)


HEAVIEST = None


def in_a_global(table):
    global HEAVIEST
    HEAVIEST = HEAVIEST or table.weight.max()
    return HEAVIEST


def in_a_default(table, kept={}):  # noqa: B006
    return kept.setdefault("heaviest", table.weight.max())


@cache
def store():
    return {}


def in_a_cache(table):
    return store().setdefault("heaviest", table.weight.max())


def in_an_estimator(table, scaler=StandardScaler()):  # noqa: B008
    if not hasattr(scaler, "mean_"):
        scaler.fit(table[["weight"]])
    return scaler.mean_[0]


class Scaler:
    def in_an_attribute(self, table):
        self.heaviest = getattr(self, "heaviest", table.weight.max())
        return self.heaviest

    @classmethod
    def in_a_class(cls, table):
        cls.top = getattr(cls, "top", table.weight.max())
        return cls.top


@pytest.mark.parametrize(
    "statistic",
    [in_a_global, in_a_default, in_a_cache, in_an_estimator, Scaler().in_an_attribute, Scaler.in_a_class],
    ids=lambda statistic: statistic.__name__,
)
def test_a_statistic_remembered_from_the_first_call_is_a_leak(staged, statistic):
    def features(db):
        table = db.sql(SOUND).df()
        return table.assign(scaled=table.weight / statistic(table))

    assert [leak.name for leak in audit(features, SPEC, staged).leaks] == ["scaled"]


def test_a_statistic_remembered_by_a_module_that_the_call_imports_is_a_leak(staged, tmp_path):
    (tmp_path / "kept.py").write_text("STATISTICS = {}")
    (tmp_path / "mine.py").write_text(f"""
def features(db):
    from kept import STATISTICS
    table = db.sql("{SOUND}").df()
    return table.assign(scaled=table.weight / STATISTICS.setdefault("heaviest", table.weight.max()))
""")

    assert [leak.name for leak in audit(tmp_path / "mine.py", SPEC, staged).leaks] == ["scaled"]
