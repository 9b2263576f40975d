"""What the generator promises to those who test models on it."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from polars import col

from periop.cohorts.build import build_cohort
from periop.cohorts.spec import load_specs
from periop.sources.staging import stage
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.hospital import write_hospital
from periop.sources.synthetic.outcomes import DPWM_OUTCOMES
from periop.sources.synthetic.simulation import Proportions, simulate
from periop.sources.synthetic.treatments import TREATMENTS, draw_effects
from periop.sources.synthetic.truth import load_truth
from periop.warehouse import connect


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    write_hospital(folder, 7500, seed=1, sources=["mimic"], file_format="parquet")
    return folder


@pytest.fixture(scope="module")
def decided(large):
    """Operations with a decision time, and their risk of any complication under each plan."""
    truth = load_truth(large)
    risks = truth.risks.filter(outcome="any_complication").pivot("plan", index="hadm_id", values="risk")
    return truth.operations.join(risks, on="hadm_id")


def table(folder, name):
    return pl.read_parquet(folder / f"mimic/hosp/{name}.parquet")


@pytest.mark.parametrize("outcome", [*DPWM_OUTCOMES, "any_complication"])
def test_true_risks_are_calibrated_to_the_drawn_outcomes(large, outcome):
    truth = load_truth(large)
    rows = truth.risks.filter(plan="received", outcome=outcome).join(truth.operations, on="hadm_id")
    assert rows["risk"].is_null().equals(rows[f"outcome_{outcome}"].is_null())
    for _, half in rows.drop_nulls("risk").group_by(col("risk") > col("risk").median()):
        risk = half["risk"]
        assert abs(half[f"outcome_{outcome}"].sum() - risk.sum()) < 3.5 * (risk * (1 - risk)).sum() ** 0.5


def test_the_labels_that_the_cohort_derives_from_the_files_are_the_drawn_outcomes(large, tmp_path):
    with connect() as db:
        build_cohort(db, load_specs()["dpwm_mimic"], stage("mimic", large / "mimic", tmp_path))
        samples = db.sql("FROM samples").pl()
    rows = samples.join(load_truth(large).operations, left_on="encounter_id", right_on="hadm_id")
    assert rows.height == samples.height > 6000
    assert rows["prediction_time"].equals(rows["prediction_time_right"])
    for outcome in [*DPWM_OUTCOMES, "any_complication"]:
        differing = rows.filter(col(f"label_{outcome}").cast(pl.Boolean).ne_missing(col(f"outcome_{outcome}")))
        assert differing["encounter_id"].to_list() == [], outcome


def test_three_treatments_help_one_does_nothing_and_one_harms(decided):
    for treatment in ["beta_blocker", "physiotherapy", "nutrition"]:
        effect = decided[treatment] - decided["none"]
        assert effect.max() <= 0
        assert effect.mean() < -0.05
        assert effect.std() > 0.05
    assert decided["proton_pump_inhibitor"].equals(decided["none"])
    assert (decided["nsaid"] - decided["none"]).mean() > 0.05


def test_no_one_plan_is_best_for_most_patients(decided):
    best = decided.select(TREATMENTS).to_numpy().argmin(axis=1)
    assert np.bincount(best).max() < 0.5 * len(best)


@pytest.mark.parametrize("treatment", TREATMENTS)
def test_the_naive_comparison_misleads_and_weighting_by_propensity_does_not(decided, treatment):
    given, propensity, risk = decided[f"received_{treatment}"], decided[f"propensity_{treatment}"], decided["none"]
    assert propensity.is_between(0.06, 0.7).all()
    assert abs(risk.filter(given).mean() - risk.filter(~given).mean()) > 0.07
    assert np.average(risk, weights=given / propensity) == pytest.approx(risk.mean(), abs=0.025)


def test_results_on_file_by_the_decision_time_account_for_the_choice_of_treatment(large, decided):
    known = table(large, "labevents").drop("hadm_id").join(decided, on="subject_id")
    known = known.filter(col("storetime").is_between(col("decision_time") - timedelta(days=4), "decision_time", "left"))
    markers = [50963, 50882, 50862, 51006]  # NT-proBNP, bicarbonate, albumin, urea
    workup = (
        known.sort("charttime")
        .group_by("hadm_id")
        .agg(col("valuenum").filter(col("itemid") == item).first().log().alias(str(item)) for item in markers)
    )
    rows = decided.join(workup, on="hadm_id").join(table(large, "patients"), on="subject_id")
    assert rows.height == decided.height
    inputs = rows.select(*map(str, markers), "anchor_age", intercept=1).to_numpy()
    for treatment in TREATMENTS:
        share = ((rows[f"propensity_{treatment}"] - 0.06) / 0.64).to_numpy()
        log_odds = np.log(share / (1 - share))
        unexplained = np.linalg.lstsq(inputs, log_odds)[1][0] / len(log_odds)
        assert unexplained < 0.02 * log_odds.var()  # results are rounded


@pytest.mark.parametrize(
    ("treatment", "order"),
    [
        ("beta_blocker", "Metoprolol Tartrate"),
        ("proton_pump_inhibitor", "Pantoprazole"),
        ("nsaid", "Ibuprofen"),
        ("physiotherapy", "Physical Therapy"),
        ("nutrition", "Nutrition consult"),
    ],
)
def test_a_treatment_is_ordered_before_the_operation_exactly_when_the_truth_says_so(large, treatment, order):
    operations = load_truth(large).operations
    orders = table(large, "poe").join(table(large, "prescriptions").select("poe_id", "drug"), on="poe_id", how="left")
    orders = orders.filter(pl.coalesce("drug", "order_subtype") == order).join(operations, on="hadm_id")
    before = orders.filter(col("ordertime") < col("prediction_time"))
    assert sorted(before["hadm_id"]) == sorted(operations.filter(f"received_{treatment}")["hadm_id"])
    assert (before["ordertime"] > before["decision_time"]).all()


def test_only_the_order_of_vital_signs_shows_the_drift_that_brings_patients_back_to_the_icu():
    records = simulate(Dice(0), "mimic", range(2500), draw_effects(0), Proportions())
    first = records.spells.filter(kind="first").select("spell", "end")
    pulse = records.vitals.filter(name="heart_rate").join(first, on="spell").sort("hour")
    assert (pulse["reported"] < pulse["end"]).all()
    stays = pulse.group_by("episode").agg("value").join(records.episodes.filter("valve"), on="episode")
    worse, better = (stays.filter(drift=drift) for drift in [1, -1])
    assert worse["return_in"].is_not_null().mean() > 3 * better["return_in"].is_not_null().mean()
    rising, falling = (np.array(rows["value"].to_list()) for rows in [worse, better])
    assert (rising[:, -1] > rising[:, 0]).all()
    assert (falling[:, -1] < falling[:, 0]).all()
    assert np.sort(rising).mean(axis=0) == pytest.approx(np.sort(falling).mean(axis=0), rel=0.015)


# Each is a fault of the real data that some rule or leakage check must meet: the table, and which rows show it.
DIRT = [
    ("mimic/hosp/labevents.csv.gz", "storetime IS NULL"),
    ("mimic/hosp/labevents.csv.gz", "hadm_id IS NULL"),
    ("mimic/hosp/labevents.csv.gz", "value = '___' AND valuenum IS NOT NULL"),
    ("mimic/hosp/labevents.csv.gz", "comments LIKE '%\"%\n%'"),
    ("mimic/hosp/labevents.csv.gz", "charttime::DATE < storetime::DATE"),
    ("mimic/hosp/admissions.csv.gz", "admittime LIKE '% 07:15:00'"),
    ("mimic/hosp/patients.csv.gz", "anchor_age = '91'"),
    ("mimic/hosp/procedures_icd.csv.gz", "icd_code IN ('9672', '5A1955Z')"),
    ("mimic/hosp/prescriptions.csv.gz", "stoptime < starttime"),
    ("mimic/hosp/emar.csv.gz", "event_txt = 'Not Given'"),
    ("mimic/icu/outputevents.csv.gz", "storetime < charttime"),
    ("mimic/icu/outputevents.csv.gz", "itemid = '227488'"),
    ("eicu/patient.csv.gz", "age = '> 89'"),
    ("eicu/patient.csv.gz", "hospitaldischargestatus IS NULL"),
    ("eicu/patient.csv.gz", "unitstaytype = 'stepdown/other'"),
    ("eicu/lab.csv.gz", "true QUALIFY count(*) OVER (PARTITION BY patientunitstayid, labname, labresultoffset) > 1"),
    ("eicu/apacheApsVar.csv.gz", "albumin::DOUBLE = -1"),
    ("vitaldb/clinical_data.csv", "age = '>89'"),
    ("vitaldb/clinical_data.csv", "dx LIKE '% '"),
    ("vitaldb/clinical_data.csv", "least(adm::DOUBLE, aneend::DOUBLE) < -1e9"),
    ("vitaldb/clinical_data.csv", "icu_days <> '0' QUALIFY count(*) OVER (PARTITION BY subjectid, icu_days) > 1"),
]


@pytest.mark.parametrize(("file", "fault"), DIRT)
def test_a_small_hospital_has_the_faults_of_the_real_data(hospital, file, fault):
    rows = pl.read_csv(hospital / file, infer_schema=False)
    with connect() as db:
        db.register("rows", rows)
        assert len(db.sql(f"SELECT 1 FROM rows WHERE {fault}").fetchall()) >= 2
