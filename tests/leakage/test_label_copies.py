import numpy as np
import polars as pl
import pytest

from periop.cohorts.spec import load_specs
from periop.leakage.label_copies import label_not_in_features
from periop.warehouse import connect

SPEC = load_specs()["dpwm_vitaldb"]
N = 2000
RANDOM = np.random.default_rng(0)
DIED = RANDOM.random(N) < 0.1
DAYS = RANDOM.exponential(5, N).round()
NOISE = RANDOM.normal(size=N)


def check(features, **labels):
    with connect() as db:
        for name, columns in {"features": features, "samples": labels}.items():
            db.register(name, pl.DataFrame(columns, nan_to_null=True).with_row_index("sample_id").reverse())
        return label_not_in_features(db, SPEC)


COPIES = {
    "exact": DIED,
    "negated": 7.5 - 3 * DIED,
    "text": np.where(DIED, "expired", RANDOM.choice(["home", "hospice", "transfer"], N)),
    "code between others": np.where(DIED, 2, RANDOM.choice([1, 3], N)),
    "3% flipped": DIED ^ (RANDOM.random(N) < 0.03),
    "with noise": DIED + 0.2 * NOISE,
    "missing for the dead": np.where(DIED, np.nan, NOISE),
    "missing for the living": np.where(DIED, NOISE, np.nan),
    "missing for some of the living": np.where(~DIED & (NOISE > 0), np.nan, DIED + 0.01 * NOISE),
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_caught_however_it_was_recoded(kind):
    result = check({"honest": NOISE + DIED, "suspect": COPIES[kind]}, label_died=DIED.astype(np.int8))

    assert result.failed
    assert [copy.split(" (")[0] for copy in result.details["copies"]] == ["suspect is a near copy of label_died"]


def test_copies_of_days_of_classes_and_of_a_partly_unknown_label_are_caught():
    result = check(
        {"hours": 24 * DAYS + NOISE},
        label_days=DAYS,
        label_class=np.digitize(DAYS, [3, 7]).astype(np.int8),
        label_long=np.where(NOISE > 0, np.nan, DAYS > 7),
    )

    assert [copy.split()[6] for copy in result.details["copies"]] == ["label_days", "label_class", "label_long"]


@pytest.mark.parametrize(("samples", "events"), [(5, 2), (20, 10), (100, 8), (300, 30), (2000, 200)])
def test_honest_predictors_and_chance_raise_no_alarm(samples, events):
    random = np.random.default_rng(samples)
    died = np.arange(samples) < events
    features = {f"noise_{i}": random.normal(size=samples) for i in range(300)}
    features |= {f"flag_{i}": random.random(samples) < 0.3 for i in range(280)}
    features |= {f"auroc_95_{i}": random.normal(size=samples) + 2.33 * died for i in range(20)}
    features["unique_text"] = random.permutation(samples).astype(str)

    result = check(features, label_died=died.astype(np.int8))

    assert not result.failed, result.summary
    assert result.details["not_compared"] == ([] if events >= 8 else ["label_died"])


def test_an_exact_copy_is_caught_in_a_small_cohort():
    died = np.arange(60) < 10
    assert check({"copy": died, "weight": NOISE[:60]}, label_died=died.astype(np.int8)).failed


def test_copies_of_a_sample_are_no_further_evidence():
    died = np.tile([1, 0, 0, 0, 0], 100)
    assert check({"by_chance": np.tile([9, 1, 2, 3, 4], 100)}, label_died=died).result == "not checked"


def test_a_column_named_as_a_label_is_caught_in_any_cohort():
    assert check({"label_died": [0, 1]}, label_died=[0, 1]).failed
