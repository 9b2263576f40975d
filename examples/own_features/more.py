import duckdb
import polars as pl


def anaemia(db: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    cases = db.sql("SELECT sample_id, sex, preop_hb FROM samples JOIN clinical_data ON caseid = encounter_id").pl()
    lowest_normal = pl.when(pl.col("sex") == "M").then(13).otherwise(12)
    return cases.select("sample_id", is_anaemic=pl.col("preop_hb") < lowest_normal)
