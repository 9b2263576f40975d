"""Laboratory results, cultures, and measurements made outside the ICU."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import catalogue, each_with, lookup, stack
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.mimic.keys import IDS, at, keyed
from periop.sources.synthetic.physiology import state

POUNDS_PER_KG = 2.20462
CM_PER_INCH = 2.54


def items(name: str) -> pl.DataFrame:
    """The MIMIC-IV names of the labs or of the vitals."""
    itemid, label, category, unit = (col("mimic").list.get(index) for index in range(4))
    return catalogue(name).select("name", itemid=itemid.cast(pl.Int64), label=label, category=category, unit=unit)


def as_text(value: pl.Expr) -> pl.Expr:
    return value.cast(pl.String).str.strip_suffix(".0")


def lab_dictionary() -> pl.DataFrame:
    return items("labs").with_columns(fluid=lit("Blood"))


def lab_events(labs: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """A clinic's results have no hadm_id."""
    return keyed(lookup(labs, items("labs"), "name"), episodes, "admit").select(
        "subject_id",
        "itemid",
        hadm_id=when(col("hour") >= col("admit")).then("hadm_id"),
        specimen_id=col("hadm_id") * 1000 + col("draw").rank("dense").over("episode"),
        charttime=at("hour"),
        storetime=at("reported"),
        value=as_text(col("value")),
        valuenum="value",
        valueuom="unit",
        priority=when(col("panel").is_in(["before", "after"])).then(lit("ROUTINE")).otherwise(lit("STAT")),
    )


def microbiology(cultures: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    return keyed(cultures, episodes).select(
        *IDS,
        micro_specimen_id="hadm_id",
        chartdate=at("hour").dt.truncate("1d"),
        charttime=at("hour"),
        spec_itemid=70012,
        spec_type_desc=lit("BLOOD CULTURE"),
        test_seq=1,
        storedate=at("reported").dt.truncate("1d"),
        storetime=at("reported"),
        test_itemid=90201,
        test_name=lit("Blood Culture, Routine"),
        org_itemid=when("grows").then(80002),
        org_name=when("grows").then(lit("ESCHERICHIA COLI")),
        comments=when(~col("grows")).then(lit("NO GROWTH.")),
    )


def outpatient_records(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """Build at the work-up, and blood pressure then and on each ward day up to the operation's."""

    def record(rows: pl.DataFrame, name: str, value: pl.Expr) -> pl.DataFrame:
        date = at("hour").dt.date()
        return rows.select("subject_id", chartdate=date, seq_num=1, result_name=lit(name), result_value=value)

    workups = episodes.with_columns(hour=col("workup").cast(pl.Float64))
    ward_days = each_with(episodes, pl.DataFrame({"hour": [-84.0, -60.0, -36.0, -12.0, 12.0]})).filter(
        "surgical", col("hour") // 24 > col("workup") // 24, col("hour") > col("admit")
    )
    measured = workups.filter(dice.chance(0.9))
    systolic = dice.normal(128 + 13 * state("heart", col("hour")), 4)
    pressure = pl.format("{}/{}", systolic.cast(pl.Int64), dice.normal(0.58 * systolic, 4).cast(pl.Int64))
    return stack(
        record(measured, "Weight (Lbs)", as_text((col("weight") * POUNDS_PER_KG).round(1))),
        record(measured, "Height (Inches)", as_text((col("height") / CM_PER_INCH).round())),
        record(measured, "BMI (kg/m2)", as_text((col("weight") / (col("height") / 100) ** 2).round(1))),
        record(stack(workups, ward_days), "Blood Pressure", pressure),
    )
