"""A release is plain Parquet: read it with Polars, pandas or DuckDB, and no periop."""

from pathlib import Path

import duckdb
import pandas as pd
import polars as pl

train = min(Path("out/releases/dpwm_vitaldb").glob("[!.]*/train"))  # in real work, name the version
samples, features = str(train / "samples.parquet"), str(train / "features.parquet")
print(pl.read_parquet(samples).join(pl.read_parquet(features), on="sample_id").shape)
print(pd.read_parquet(samples).merge(pd.read_parquet(features), on="sample_id").shape)
print(duckdb.read_parquet(samples).join(duckdb.read_parquet(features), "sample_id").shape)
