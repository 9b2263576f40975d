"""The features of leaky.sql, put right: results once reported, and diagnoses of admissions that have ended."""

import duckdb
import polars as pl


def features(db: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    samples = db.sql("SELECT sample_id, declared_age AS age FROM samples").pl()
    labs = db.sql("""
        SELECT sample_id, count(*) AS labs_reported FROM samples JOIN labevents USING (subject_id)
        WHERE charttime < prediction_time AND storetime < prediction_time GROUP BY sample_id
    """).pl()
    history = db.sql("""
        SELECT sample_id, count(*) AS earlier_diagnoses
        FROM samples JOIN admissions USING (subject_id) JOIN diagnoses_icd USING (subject_id, hadm_id)
        WHERE admittime < prediction_time AND dischtime < prediction_time GROUP BY sample_id
    """).pl()
    joined = samples.join(labs, on="sample_id", how="left").join(history, on="sample_id", how="left")
    return joined.with_columns(pl.col("labs_reported", "earlier_diagnoses").fill_null(0))
