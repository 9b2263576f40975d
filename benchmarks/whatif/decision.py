"""What was known of some samples at a decision time."""

from dataclasses import replace
from datetime import timedelta

import polars as pl

from periop.features.inputs import Inputs
from periop.features.table import create_features
from periop.warehouse import connect

# The declared exceptions are stamped just before the prediction time, though they are known from the start.
DECLARED = "^(declared/(procedure_group|operation|department|emergency)|demographic/(age|sex|ethnicity))"


def known_at(inputs: Inputs, hours: float, source: str) -> Inputs:
    """Without the events of the last `hours` before each prediction time, and with features worked out anew."""
    early = pl.col("available_at") < pl.col("prediction_time") - timedelta(hours=hours)
    events = inputs.events.join(inputs.samples.lazy(), on="sample_id")
    known = events.filter(early | pl.col("code").str.contains(DECLARED)).drop("prediction_time").collect()
    with connect() as db:
        db.register("samples", inputs.samples.to_arrow())
        db.register("visible_events", known.to_arrow())
        create_features(db, source)
        features = db.sql("FROM features").pl()
    in_order = inputs.samples.select("sample_id").join(features, on="sample_id", maintain_order="left")
    return replace(inputs, features=in_order, events=known.lazy())
