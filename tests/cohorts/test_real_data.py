"""The cohorts on the open data: their known counts, and every sample traced from the raw files to its labels."""

from functools import cache

import polars as pl
import pytest

from periop.cohorts.build import build_cohort
from periop.sources.staging import stage
from periop.warehouse import connect
from tests.cohorts import trace
from tests.cohorts.patients import SPECS, changed


@pytest.fixture(scope="module")
def build(shared, mimic_demo, eicu_demo, vitaldb_data):
    folders = {"mimic": mimic_demo, "eicu": eicu_demo, "vitaldb": vitaldb_data}

    @cache
    def build(name, threads=1, backwards=False, by_time=True):
        spec = SPECS[name] if by_time else changed(name, split={"method": "stratified"})
        staged = stage(spec.source, folders[spec.source], shared / "staged-open-data")
        with connect() as db:
            db.execute(f"SET threads = {threads}")
            if backwards:
                folder = shared / f"backwards-{name}"
                folder.mkdir()
                for table, file in staged.files.items():
                    pl.read_parquet(file).reverse().write_parquet(folder / f"{table}.parquet", row_group_size=4096)
                staged = staged.model_copy(update={"files": {t: folder / f"{t}.parquet" for t in staged.files}})
            summary = build_cohort(db, spec, staged)
            return summary, *(db.sql(f"FROM {table} ORDER BY ALL").pl() for table in ("samples", "outcomes", "folds"))

    return build


@pytest.fixture(scope="module")
def mimic(mimic_demo, ahrq_tables):
    return trace.Mimic(mimic_demo, ahrq_tables)


def disagreements(samples, traced):
    """Each (sample, label, built, traced) that differs."""
    rows = samples.rename(lambda name: name.removeprefix("label_")).iter_rows(named=True)
    return [(row["sample_id"], k, row[k], v) for row in rows for k, v in traced(row).items() if row[k] != v]


def ids(row):
    return str(row["subject_id"]), str(row["encounter_id"])


def test_the_demo_has_five_valve_replacements_and_no_repair_among_them(build, mimic):
    replaced = {
        int(row["hadm_id"])
        for rows in mimic.procedures.values()
        for row in rows
        if row["icd_code"].startswith(("352", "3505", "3506", "02RF", "02RG", "X2RF"))
    }
    for name in ("vr_general", "vr_pred"):
        summary, samples, *_ = build(name)
        assert set(samples["encounter_id"]) == replaced and samples.height == 5
        assert summary.attrition[1].removed == 2


def test_vr_pred_traces(build, mimic):
    def traced(row):
        stays = mimic.icu_stays(*ids(row))
        back = int(len(stays) > 1)
        either = max(back, int(mimic.admission(*ids(row))["hospital_expire_flag"]))
        return {"prediction_time": stays[0][1], "icu_readmission": back, "icu_readmission_or_death": either}

    assert disagreements(build("vr_pred")[1], traced) == []


def test_dpwm_mimic_traces(build, mimic):
    summary, samples, *_ = build("dpwm_mimic", by_time=False)
    assert disagreements(samples, lambda row: mimic.dpwm(*ids(row))) == []
    assert (summary.attrition[1].samples, samples.height) == (98, 93)
    assert all(summary.counts[label] for label in ("mortality", "aki", "sepsis", "cardiac", "respiratory_failure"))


def test_pop_mimic_traces(build, mimic):
    summary, samples, *_ = build("pop_mimic")
    assert disagreements(samples, lambda row: mimic.pop(*ids(row))) == []
    assert summary.counts["readmission_30d"] == 4


def test_dpwm_eicu_has_345_operative_stays_and_traces(build, eicu_demo):
    summary, samples, *_ = build("dpwm_eicu")
    assert [step.samples for step in summary.attrition] == [2520, 345, 345, 340, 340]
    eicu = trace.Eicu(eicu_demo)
    assert disagreements(samples, lambda row: eicu.dpwm(str(row["encounter_id"]))) == []


def test_dpwm_vitaldb_traces(build, vitaldb_data):
    patients = trace.read(vitaldb_data / "clinical_data.csv", "subjectid").values()
    traced = {int(case["caseid"]): trace.vitaldb(case, len(cases)) for cases in patients for case in cases}
    assert disagreements(build("dpwm_vitaldb")[1], lambda row: traced[row["encounter_id"]]) == []


def test_vitaldb_has_its_published_counts(build, vitaldb_data):
    summary, samples, *_ = build("dpwm_vitaldb")
    assert [(step.removed, step.samples) for step in summary.attrition] == [(0, 6388), (57, 6331), (3, 6328)]
    assert (summary.attrition[0].patients, summary.counts["source_deaths"]) == (6090, 57)
    assert not {464, 1807, 3101} & set(samples["encounter_id"])
    assert samples["label_los_days"].quantile([0.25, 0.5, 0.75]) == [3, 5, 8]
    if not (vitaldb_data / "lab_data.csv").exists():
        assert "label_aki" not in samples.columns and "lab_data" in summary.absent_labels["aki"]


def test_all_of_vitaldb_has_1771_long_stays_and_237_patients_whose_icu_days_fit_no_one_case(shared, vitaldb_data):
    everyone = SPECS["dpwm_vitaldb"].model_copy(update={"criteria": {}})
    with connect() as db:
        summary = build_cohort(db, everyone, stage("vitaldb", vitaldb_data, shared / "staged-open-data"))
        unknown = db.sql("SELECT DISTINCT subject_id FROM samples WHERE label_icu_stay IS NULL").fetchall()
    assert (summary.counts["long_stay"], summary.counts["mortality"], len(unknown)) == (1771, 57, 237)


@pytest.mark.parametrize("name", ["vr_general", "dpwm_mimic", "dpwm_eicu", "pop_vitaldb"])
def test_thread_count_and_row_order_change_nothing(build, name):
    (summary, *tables), (other_summary, *others) = build(name), build(name, threads=4, backwards=True)
    assert summary == other_summary
    assert all(table.equals(other) for table, other in zip(tables, others, strict=True))
