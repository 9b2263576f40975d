"""Small made-up examples whose causes are known."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from periop.benchmarks.training.examples import Examples, Roles, Target
from periop.features.inputs import Inputs
from periop.models.scoring import sigmoid

NOON = datetime(2100, 1, 10, 12)
TARGETS = [Target(label="ill")]
NO_EVENTS = pl.DataFrame(schema={"sample_id": int, "hours": float, "code": str, "value": float})


def inputs_of(count, features=None, events=NO_EVENTS):
    """Samples 0 to count - 1. An event has `hours` before the prediction time."""
    samples = pl.DataFrame({"sample_id": range(count), "prediction_time": NOON})
    time = pl.lit(NOON) - pl.col("hours") * timedelta(hours=1)
    events = events.select(
        "sample_id", time.alias("time"), time.alias("available_at"), "code", pl.col("value").cast(float)
    )
    table = samples.select("sample_id").hstack(pl.DataFrame(features))
    return Inputs(samples, table, events.lazy(), events.select("code").unique())


def examples(count=300, seed=0):
    """`ill` follows age, and a rising heart rate. Everyone has the same six rates, in one order or the other."""
    random = np.random.default_rng(seed)
    age, rising = random.normal(60, 10, count), random.random(count) < 0.5
    rates = np.where(rising[:, None], np.arange(60, 120, 10), np.arange(110, 50, -10))
    events = pl.DataFrame(
        {
            "sample_id": np.repeat(np.arange(count), 6),
            "hours": np.tile([30.0, 24, 18, 12, 6, 1], count),
            "code": "vital/heart_rate",
            "value": rates.ravel(),
        }
    )
    features = {
        "age": age,
        "weight": random.normal(80, 10, count),
        "sex": random.choice(["F", "M"], count),
        "procedure_risk": random.integers(1, 4, count).astype(float),
    }
    ill = random.random(count) < sigmoid((age - 60) / 8 + 4 * rising - 2)
    labels = pl.DataFrame({"subject_id": range(count), "label_ill": ill.astype(np.int8)})
    return Examples(inputs_of(count, features, events), labels)


def thirds(count=300):
    return Roles(*np.array_split(np.arange(count), 3))


def dpwm_roles(release):
    """Training up to 2018, as in DPWM. The small hospital's own split leaves a network too little to learn from."""
    is_2018 = pl.col("group_period") == "2017-2019"
    return Roles.of(release.all.samples.select(pl.when(is_2018).then(pl.lit("train")).otherwise("split")).to_series())
