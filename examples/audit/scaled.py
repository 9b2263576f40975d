"""Three ways to prepare VitalDB's preoperative values. Two learn from every patient, test patients included."""

import duckdb
import polars as pl


def features(db: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    cases = db.sql("SELECT sample_id, asa, bmi, weight FROM samples JOIN clinical_data ON caseid = encounter_id").pl()
    asa, bmi, weight = pl.col("asa"), pl.col("bmi"), pl.col("weight")
    return cases.select(
        "sample_id",
        asa_filled=asa.fill_null(asa.median()),
        weight_scaled=(weight - weight.min()) / (weight.max() - weight.min()),
        bmi_capped=bmi.clip(upper_bound=50),
    )
