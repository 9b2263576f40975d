import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from periop.cohorts.spec import load_specs
from periop.leakage import release_rules
from periop.warehouse import connect
from tests.tables import table

SPECS = load_specs()
SPLITS = ["train", "validation", "test"]
QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def check(name, cohort="dpwm_mimic", **tables):
    with connect() as db:
        for relation, rows in tables.items():
            db.register(relation, table(rows) if isinstance(rows, str) else rows)
        return getattr(release_rules, name)(db, SPECS[cohort])


def test_cutoff_counts_each_kind_of_late_or_unaccounted_row():
    result = check(
        "cutoff",
        samples="""
            sample_id | prediction_time
            1         | 2100-01-01 08:00
            2         |
        """,
        visible_events="""
            sample_id | time             | available_at
            1         | 2100-01-01 06:00 | 2100-01-01 07:59  # just in time
            1         | 2100-01-01 06:00 | 2100-01-01 08:00  # on the boundary
            1         | 2100-01-01 06:00 |                   # never known
            3         | 2100-01-01 06:00 | 2100-01-01 07:00  # nobody's
            1         | 2100-01-01 08:00 | 2100-01-01 07:00  # known before it happened
        """,
        features="sample_id \n 1 \n 1 \n 2",
    )

    assert result.details == {
        "events not known before the prediction time": 3,
        "events that happened at or after the prediction time": 1,
        "sample ids without exactly one sample and one row of features": 1,
        "samples without a prediction time": 1,
    }


def test_an_onset_before_the_prediction_time_needs_a_null_label():
    result = check(
        "outcome_after_prediction",
        samples="""
            sample_id | prediction_time  | label_aki
            1         | 2100-01-02 00:00 | 1
            2         | 2100-01-02 00:00 | 1
            3         | 2100-01-02 00:00 |
        """,
        outcomes="""
            sample_id | label | onset
            1         | aki   | 2100-01-02 00:00
            2         | aki   | 2100-01-01 23:59
            3         | aki   | 2100-01-01 23:59
        """,
    )

    assert result.details == {"samples whose aki began before the prediction time": 1}


@QUICK
@given(st.lists(st.tuples(st.integers(1, 4), *[st.sampled_from(SPLITS)] * 3), min_size=1, max_size=5))
def test_patient_split_agrees_with_an_oracle(rows):
    samples = pl.DataFrame(rows, ["subject_id", "split", "0", "1"], orient="row").with_row_index("sample_id")
    folds = samples.unpivot(["0", "1"], index="sample_id", variable_name="fold", value_name="role")

    result = check("patient_split", samples=samples, folds=folds.with_columns(repeat=0))

    has_one_place = len(set(rows)) == len({patient for patient, *_ in rows})
    assert result.passed == (has_one_place and not any(row[2:] == ("test", "test") for row in rows))


@QUICK
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(2017, 2020)), min_size=1, max_size=5))
def test_temporal_order_agrees_with_an_oracle(rows):
    samples = pl.DataFrame([{"split": SPLITS[split], "group_period": f"{year}-{year + 2}"} for split, year in rows])

    result = check("temporal_order", samples=samples)

    assert result.passed == all(first[1] < second[1] for first in rows for second in rows if first[0] < second[0])


@pytest.mark.parametrize(("split", "role", "passed"), [("test", "test", 1), ("train", "test", 0), ("test", "train", 0)])
def test_an_external_cohort_is_only_tested_on(split, role, passed):
    tables = {"samples": f"sample_id | split \n 1 | {split}", "folds": f"sample_id | role \n 1 | {role}"}
    assert check("external_only", "dpwm_eicu", **tables).passed == passed
