"""The cohorts on the open data: their known counts, and every sample traced from the raw files to its labels."""

from functools import cache

import polars as pl
import pytest

from periop.cohorts.build import build_cohort
from periop.sources.staging import stage
from periop.warehouse import connect
from tests.cohorts import trace
from tests.cohorts.patients import SPECS, changed, own
from tests.cohorts.traces.eicu import Eicu
from tests.cohorts.traces.mimic import Mimic
from tests.cohorts.traces.records import DAY, HOUR, ORIGIN
from tests.cohorts.traces.vitaldb import VitalDb

EVERYONE = {"method": "stratified"}
TIMED = ("aki", "sepsis", "cardiac", "respiratory_failure")
CODED = ("vte", "delirium", "arrhythmia", "heart_failure")
STAY = {"los_days": {"description": "Stay", "outcome": "los_days", "kind": "days"}}


def labels(*outcomes, **window):
    named = {name: {"outcome": name} for name in outcomes}
    if parts := [name for name in outcomes if name in TIMED + CODED and len(outcomes) > 1]:
        named["any_complication"] = {"any_of": parts}
    return {name: label | window | {"description": name} for name, label in named.items()} | STAY


def cohort(time, rows, labels, source="mimic", **fields):
    query = f"SELECT encounter_id, {time} AS prediction_time FROM {rows}"
    return own(query, source, criteria={}, labels=labels, **fields)


OPERATED = "encounters WHERE operated_at IS NOT NULL"
BYPASS = """icu_stays WHERE stay_number = 1 AND encounter_id IN
    (SELECT hadm_id FROM procedures_icd WHERE regexp_matches(icd_code, '^(361.$|021[0-3])'))"""
IN_MIMIC = ("mortality", *TIMED, "prolonged_ventilation", "icu_admission")
IN_EICU = ("mortality", *TIMED, *CODED, "icu_admission")
COHORTS = SPECS | {
    "all_of_dpwm_mimic": changed("dpwm_mimic", split=EVERYONE),
    "dpwm_mimic_paper": changed("dpwm_mimic", split=EVERYONE).with_differences(list(SPECS["dpwm_mimic"].paper)),
    "pop_mimic_paper": SPECS["pop_mimic"].with_differences(list(SPECS["pop_mimic"].paper)),
    "all_of_postop_mimic": changed("postop_mimic", split=EVERYONE),
    "bypass": cohort("entered_at + INTERVAL 6 HOURS", BYPASS, labels(*IN_MIMIC)),
    "five_mornings": cohort(
        "operated_at",
        OPERATED,
        labels("respiratory_failure", days=2),
        prediction_time={"after": "30h", "every": "24h", "during": "5d"},
    ),
    "every_7_hours": cohort(
        "operated_at",
        OPERATED,
        labels(*IN_MIMIC, hours=24),
        prediction_time={"after": "3h", "every": "7h", "during": "14d"},
    ),
    "two_days_before": cohort("operated_at - INTERVAL 2 DAYS", OPERATED, labels(*IN_MIMIC, days=7)),
    "eicu_second_day": cohort(
        "at_minute(24 * 60)", "encounters WHERE operative", labels(*IN_EICU, hours=48), source="eicu"
    ),
}
READINGS = {"dpwm_mimic_paper": {"codes": "needed"}, "pop_mimic_paper": {"codes": "alone"}}
READINGS |= {name: {"passed_over": ()} for name in ("five_mornings", "every_7_hours", "two_days_before")}

# Each cohort's number of samples, and the prediction times that a stay may have.
TRACED = {
    "all_of_dpwm_mimic": (93, lambda stay: [stay.operated]),
    "dpwm_mimic_paper": (93, lambda stay: [stay.operated]),
    "pop_mimic": (29, lambda stay: [stay.operated]),
    "pop_mimic_paper": (29, lambda stay: [stay.operated]),
    "vr_pred": (5, lambda stay: [stay.icu_stays[0][1]]),
    "all_of_postop_mimic": (455, lambda stay: while_in_hospital(stay, range(30, 30 + 7 * 24, 24))),
    "bypass": (13, lambda stay: [stay.icu_stays[0][0] + 6 * HOUR]),
    "five_mornings": (388, lambda stay: while_in_hospital(stay, range(30, 30 + 5 * 24, 24))),
    "every_7_hours": (2257, lambda stay: while_in_hospital(stay, range(3, 3 + 14 * 24, 7))),
    "two_days_before": (98, lambda stay: [stay.operated - 2 * DAY]),
    "dpwm_eicu": (340, lambda stay: [ORIGIN - 6 * HOUR]),
    "eicu_second_day": (345, lambda stay: [ORIGIN + DAY]),
    "dpwm_vitaldb": (6328, lambda stay: [stay.operated]),
}


def while_in_hospital(stay, hours):
    left = min(stay.discharged, stay.died or stay.discharged)
    return [time for hour in hours if (time := stay.operated + hour * HOUR) < left]


@pytest.fixture(scope="module")
def build(shared, mimic_demo, eicu_demo, vitaldb_data):
    folders = {"mimic": mimic_demo, "eicu": eicu_demo, "vitaldb": vitaldb_data}

    @cache
    def build(name, threads=1, backwards=False):
        spec = COHORTS[name]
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
def sources(mimic_demo, ahrq_tables, eicu_demo, vitaldb_data):
    return {"mimic": Mimic(mimic_demo, ahrq_tables), "eicu": Eicu(eicu_demo), "vitaldb": VitalDb(vitaldb_data)}


@pytest.fixture(scope="module")
def traced(build, sources):
    @cache
    def traced(name):
        """Each sample, with its stay as the raw files tell it."""
        source, samples = sources[COHORTS[name].source], build(name)[1]
        stays = {key: source.stay(key, **READINGS.get(name, {})) for key in set(samples["encounter_id"])}
        return [(row, stays[row["encounter_id"]]) for row in samples.iter_rows(named=True)]

    return traced


@pytest.mark.parametrize("name", TRACED)
def test_every_prediction_time_traces(traced, name):
    size, times = TRACED[name]
    built = {(row["encounter_id"], row["prediction_time"]) for row, _ in traced(name)}
    assert built == {(row["encounter_id"], time) for row, stay in traced(name) for time in times(stay)}
    assert len(built) == size


@pytest.mark.parametrize("name", TRACED)
def test_every_label_traces(build, traced, name):
    summary, differences = build(name)[0], []
    before = all(row["prediction_time"] <= stay.preoperative_until for row, stay in traced(name))
    for key in summary.labels:
        label = COHORTS[name].labels[key]
        for row, stay in traced(name):
            asked = stay, row["prediction_time"], list(label.outcomes), label.hours, label.days
            value = trace.label(*asked, all_before_operation=before)
            if value is not None and key in summary.class_cuts:
                value = sum(value > cut for cut in summary.class_cuts[key])
            if row[f"label_{key}"] != value:
                differences.append((row["encounter_id"], row["prediction_time"], key, row[f"label_{key}"], value))
    assert summary.labels and differences == []


def test_kidney_injury_that_begins_on_the_operations_day_and_lasts_is_a_complication(build):
    _, samples, outcomes, _ = build("all_of_dpwm_mimic")
    sample = samples.row(by_predicate=pl.col("encounter_id") == 23403708, named=True)
    assert (sample["label_aki"], sample["label_any_complication"]) == (1, 1)
    assert outcomes.filter(sample_id=sample["sample_id"], label="aki")["value"].item() == 3


def test_oliguria_after_a_prediction_in_the_icu_is_kidney_injury(build):
    _, samples, outcomes, _ = build("bypass")
    sample = samples.row(by_predicate=pl.col("encounter_id") == 20626031, named=True)
    outcome = outcomes.filter(sample_id=sample["sample_id"], label="aki").row(0, named=True)
    assert (sample["label_aki"], outcome["evidence"]) == (1, "urine output, stage 1")
    assert outcome["onset"] > sample["prediction_time"]


def test_morning_labels_rest_on_timed_evidence_and_change_within_a_stay(build):
    _, samples, outcomes, _ = build("five_mornings")
    events = outcomes.filter(label="respiratory_failure").join(samples.filter(label_respiratory_failure=1), "sample_id")
    assert events.height == 11 and (events["onset"] > events["prediction_time"]).sum() == 11
    stays = samples.sort("prediction_time").partition_by("encounter_id")
    assert any(stay["label_respiratory_failure"].n_unique() > 1 for stay in stays)
    assert {step for stay in stays for step in stay["label_los_days"].diff().drop_nulls()} == {-1}


@pytest.mark.parametrize(("name", "passing"), [("all_of_dpwm_mimic", 2), ("pop_mimic", 0), ("dpwm_eicu", 1)])
def test_no_negative_composite_has_a_first_sign_in_its_window_but_kidney_injury_that_passed(traced, name, passing):
    label, hidden = COHORTS[name].labels["any_complication"], []
    for row, stay in (pair for pair in traced(name) if pair[0]["label_any_complication"] == 0):
        window = trace.Window(stay, row["prediction_time"], label.hours, label.days, untimed=True)
        for outcome in label.outcomes:
            found = stay.find(outcome, window)
            times = [
                sign.time for sign in found.signs if sign.stage and window.sought_from <= sign.time <= window.closes
            ]
            if times and min(times) > window.opens and not found.ruled_out:
                hidden.append((outcome, all(map(window.in_gap, times)), found.seen))
    assert hidden == [("aki", True, True)] * passing


def test_the_demo_has_five_valve_replacements_and_no_repair_among_them(build, sources):
    replaced = {
        int(row["hadm_id"])
        for rows in sources["mimic"].tables["procedures_icd"].values()
        for row in rows
        if row["icd_code"].startswith(("352", "3505", "3506", "02RF", "02RG", "X2RF"))
    }
    for name in ("vr_general", "vr_pred"):
        summary, samples, *_ = build(name)
        assert set(samples["encounter_id"]) == replaced and samples.height == 5
        assert summary.attrition[1].removed == 2


def test_the_demos_have_their_known_counts(build):
    summary = build("all_of_dpwm_mimic")[0]
    assert summary.attrition[1].samples == 98
    assert all(summary.counts[label] for label in ("mortality", *TIMED))
    assert build("pop_mimic")[0].counts["readmission_30d"] == 4
    assert [step.samples for step in build("dpwm_eicu")[0].attrition] == [2520, 345, 345, 340, 340]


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
