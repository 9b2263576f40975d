"""What two sources both record. The dictionary decides that, so no row of the external test is read for training."""

from dataclasses import replace

import polars as pl

from periop.features.inputs import Inputs
from periop.features.table_columns import feature_codes
from periop.sources.schema import Source


def shared_inputs(inputs: Inputs, source: Source, other: Source) -> Inputs:
    """Without the features that `other` lacks, the events behind them, and events under `source`'s own item ids."""
    ours, theirs = feature_codes(source), feature_codes(other)
    their_codes = tuple({code for codes in theirs.values() for code in codes})
    only_ours = tuple({code for name in ours.keys() - theirs.keys() for code in ours[name]})
    dropped = [
        code
        for code in inputs.codes["code"]
        if f"/{source}/" in code or (code.startswith(only_ours) and not code.startswith(their_codes))
    ]
    features = inputs.features.select("sample_id", *(name for name in inputs.features.columns if name in theirs))
    return replace(inputs, features=features, events=inputs.events.filter(~pl.col("code").is_in(dropped)))
