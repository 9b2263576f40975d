"""Statistics taken across samples, and code that only looks as if it took them."""

import duckdb
import pandas as pd
import polars as pl
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, RobustScaler

from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.leakage.audit import audit
from periop.leakage.blindness import OTHERS
from periop.sources.staging import stage

SPECS = load_specs()
CASES = "samples JOIN clinical_data ON caseid = encounter_id"
LABS = "samples JOIN lab_data ON caseid = encounter_id AND dt + 3600 < epoch(prediction_time - DATE '2100-01-01')"
RARE = "if(preop_plt::INT % 100 = 7, weight, NULL)"  # about one sample in a hundred has it


@pytest.fixture(scope="module")
def staged(hospital, shared):
    return stage("vitaldb", hospital / "vitaldb", shared / "out" / "staged")


@pytest.fixture(scope="module")
def audited(staged):
    return lambda code: audit(code, SPECS["dpwm_vitaldb"], staged)


def replaced(staged, folder, table, select):
    file = folder / f"{table}.parquet"
    duckdb.execute(f"COPY (FROM '{staged.files[table]}' {select}) TO '{file}'")
    return staged.model_copy(update={"files": staged.files | {table: file}})


def cases(db, columns):
    return db.sql(f"SELECT sample_id, {columns} FROM {CASES}")


@pytest.mark.parametrize(
    "statistic",
    [
        "(weight - min(weight) OVER ()) / (max(weight) OVER () - min(weight) OVER ())",
        "(weight - median(weight) OVER ()) / (quantile(weight, 0.75) OVER () - quantile(weight, 0.25) OVER ())",
        "coalesce(preop_alb, median(preop_alb) OVER ())",
        "coalesce(asa, median(asa) OVER ())",
        "coalesce(asa, (SELECT mode(asa) FROM clinical_data))",
        "asa - (SELECT min(asa) FROM clinical_data)",
        "(sex = 'M')::INT / max((sex = 'M')::INT) OVER ()",
        "sex = mode(sex) OVER ()",
        "least(height, quantile_disc(height, 0.99) OVER ())",
        f"{RARE} / max({RARE}) OVER ()",
        "if(age IN (SELECT age FROM clinical_data GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 50), age::TEXT, 'other')",
        "dense_rank() OVER (ORDER BY department)",
    ],
)
def test_a_statistic_in_sql_is_a_leak_and_its_neighbours_are_not(audited, statistic):
    proof = audited(lambda db: cases(db, f"bmi, preop_hb, {statistic} AS pooled"))

    assert [(leak.name, leak.sources) for leak in proof.leaks] == [("pooled", (OTHERS,))]


def test_one_imputed_value_is_found_among_hundreds_of_true_ones_that_equal_it(staged, tmp_path):
    asa = "if(caseid = 301, NULL, 2 + (caseid % 10 = 0)::INT)::DOUBLE"
    one_gap = replaced(staged, tmp_path, "clinical_data", f"SELECT * REPLACE ({asa} AS asa)")

    proof = audit(lambda db: cases(db, "coalesce(asa, median(asa) OVER ()) AS asa"), SPECS["dpwm_vitaldb"], one_gap)

    assert [(leak.name, leak.samples, leak.test) for leak in proof.leaks] == [("asa", 1, "others absent")]


@pytest.mark.parametrize(
    ("step", "column"),
    [
        (MinMaxScaler, "weight"),
        (RobustScaler, "asa"),
        (lambda: SimpleImputer(strategy="median"), "asa"),  # which fails on a sample alone that lacks it
        (lambda: SimpleImputer(strategy="most_frequent"), "asa"),
        (lambda: SimpleImputer(strategy="mean"), RARE),
    ],
)
def test_a_scikit_learn_step_fitted_on_every_row_is_a_leak(audited, step, column):
    def features(db):
        table = cases(db, f"{column}::DOUBLE AS x").df()
        table[["x"]] = step().fit_transform(table[["x"]])
        return table

    assert [leak.name for leak in audited(features).leaks] == ["x"]


def test_the_one_sample_that_lacks_a_usual_lab_shows_its_imputation_in_polars(staged, tmp_path):
    one_gap = replaced(staged, tmp_path, "lab_data", "SELECT * WHERE NOT (caseid = 301 AND name = 'cr')")

    def features(db):
        labs = db.sql(f"SELECT sample_id, round(max(result)) AS cr FROM {LABS} WHERE name = 'cr' GROUP BY ALL").pl()
        table = db.sql("SELECT sample_id FROM samples").pl().join(labs, on="sample_id", how="left")
        return table.with_columns(filled=pl.col("cr").fill_null(pl.col("cr").median()))

    assert [leak.name for leak in audit(features, SPECS["dpwm_vitaldb"], one_gap).leaks] == ["filled"]


def one_hot(db, **options):
    return pd.get_dummies(cases(db, "department, asa").df(), columns=["department", "asa"], **options)


def pivot(db):
    labs = db.sql(f"SELECT sample_id, name, result FROM {LABS}").df()
    return labs.pivot_table(index="sample_id", columns="name", values="result").reset_index()


@pytest.mark.parametrize(
    "features",
    [
        one_hot,
        pivot,
        lambda db: db.sql(f"PIVOT (SELECT sample_id, name FROM {LABS}) ON name USING count(*)"),
        lambda db: cases(db, "asa::INT AS asa, sex").pl().to_pandas().astype({"asa": object}),
        lambda db: cases(db, "(weight - 70) / 15 AS scaled, coalesce(asa, 2) AS asa, least(bmi, 50)::FLOAT AS bmi"),
    ],
    ids=["one-hot", "pandas pivot", "SQL pivot", "inferred types", "fixed constants"],
)
def test_code_about_one_patient_at_a_time_passes_whatever_columns_and_types_it_ends_with(audited, features):
    proof = audited(features)

    assert (proof.leaks, proof.coverage.columns_dropped) == ((), ())
    assert proof.coverage.samples_alone >= 30


def test_keeping_only_the_common_columns_is_a_leak(staged, tmp_path):
    rare = "SELECT * REPLACE (if(caseid = 301, 90, NULL)::DOUBLE AS preop_pao2)"
    one_value = replaced(staged, tmp_path, "clinical_data", rare)

    def features(db):
        table = cases(db, "weight, preop_pao2").df()
        return table.dropna(axis="columns", thresh=len(table) / 2)

    assert [leak.name for leak in audit(features, SPECS["dpwm_vitaldb"], one_value).leaks] == ["preop_pao2"]


def test_a_column_that_vanishes_from_a_subset_is_no_leak_and_is_not_covered(audited):
    proof = audited(lambda db: pd.get_dummies(cases(db, "sex, bmi").df(), columns=["sex"], drop_first=True))

    assert proof.passed
    assert any(gap.startswith("How these columns were chosen: sex_M.") for gap in proof.not_covered)


def test_code_that_fails_on_one_sample_is_run_in_company_and_the_verdict_says_so(audited):
    def features(db):
        if len(table := cases(db, "bmi").df()) < 3:
            raise ValueError("too few")
        return table

    proof = audited(features)

    assert (proof.passed, proof.coverage.samples_alone, proof.coverage.samples_not_run) == (True, 0, 0)
    assert any(gap.endswith("ValueError: too few") for gap in proof.not_covered)


def test_code_that_runs_on_no_subset_does_not_pass(audited):
    def features(db):
        if len(table := cases(db, "bmi").df()) < 300:
            raise ValueError("too few")
        return table

    with pytest.raises(PeriopError, match=r"no small part of it.*too few"):
        audited(features)


def test_a_leak_is_still_named_if_the_code_cannot_be_run_to_trace_it(audited):
    def features(db):
        if 0 < len(db.sql("SELECT DISTINCT declared_age FROM samples")) < 20:
            raise ValueError("too few")
        return cases(db, "bmi, icu_days")

    proof = audited(features)

    assert [(leak.name, leak.sources) for leak in proof.leaks] == [("icu_days", ())]
