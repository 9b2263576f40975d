"""Who comes to hospital, when and why.

An episode is one hospital stay. Its `day` counts from the patient's main admission. Every other time is in hours
from the midnight that starts that day, which for a surgical episode is the day of the operation.
"""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import Source, catalogue, each_with, entries, lookup
from periop.sources.synthetic.dice import Dice, sigmoid

# How much of each organ's lasting burden comes with age.
AGEING = {"heart": 0.4, "lung": 0.2, "kidney": 0.3, "frailty": 0.35, "inflammation": 0.0}
ORGANS = tuple(AGEING)
EARLIER, MAIN, LATER = 0, 1, 3  # a visit's readmission takes the next number
VISITS = 5


def people(dice: Dice, patients: range) -> pl.DataFrame:
    """One row per patient, with a lasting burden per organ and the chronic conditions that go with it."""
    rows = pl.DataFrame({"patient": pl.int_range(patients.start, patients.stop, eager=True)}).with_columns(
        age=dice.normal(65, 14).clip(21, 97).cast(pl.Int64),
        female=dice.chance(0.45),
        ethnicity=dice.pick({"white": 62, "black": 14, "hispanic": 9, "asian": 8, "unknown": 7}),
    )
    rows = rows.with_columns(
        height=dice.normal(176 - 13 * col("female"), 7).round(1),
        **{f"lasting_{organ}": dice.normal(AGEING[organ] * (col("age") - 65) / 14, 0.65) for organ in ORGANS},
    )
    return rows.with_columns(
        weight=(dice.around(27 - col("lasting_frailty"), 0.16) * (col("height") / 100) ** 2).round(1),
        **{
            entry["condition"]: dice.chance(sigmoid(entry["base"] + entry["slope"] * col(f"lasting_{entry['organ']}")))
            for entry in entries("conditions")
        },
    )


def episodes(dice: Dice, patients: pl.DataFrame, source: Source) -> pl.DataFrame:
    """A main admission for everyone, and for some a later one. Only MIMIC-IV can order a medical one before it."""
    visits = pl.DataFrame(
        {
            "visit": [EARLIER, MAIN, LATER],
            "happens": [0.45 * (source == "mimic"), 1.0, 0.14],
            "surgical": [1.0, 1.0, 1.0] if source == "vitaldb" else [0.0, 0.92, 0.6],
            "first_day": [-700, 0, 120],
            "last_day": [-60, 0, 500],
        }
    )
    rows = each_with(patients, visits).filter(dice.chance(col("happens")))
    rows = rows.with_columns(
        surgical=dice.chance(col("surgical")), day=dice.uniform(col("first_day"), col("last_day")).cast(pl.Int64)
    )
    return _admitted(dice, rows.select(*patients.columns, "visit", "surgical", "day"), source)


def readmissions(dice: Dice, patients: pl.DataFrame, discharged: pl.DataFrame) -> pl.DataFrame:
    """The medical episodes that follow an operation within 30 days of discharge."""
    returns = discharged.filter("readmission").select(
        "patient", visit=col("visit") + 1, surgical=False, day=col("day") + col("readmission_day")
    )
    return _admitted(dice, lookup(patients, returns, "patient"), "mimic")


def _admitted(dice: Dice, visits: pl.DataFrame, source: Source) -> pl.DataFrame:
    reasons = catalogue("operations").with_columns(col("medical", "valve").fill_null(False))
    if source != "mimic":
        reasons = reasons.drop_nulls("apache" if source == "eicu" else "vitaldb")

    def reason(medical: bool) -> pl.Expr:
        shares = dict(reasons.filter(medical=medical).select("reason", "share").rows())
        return dice.pick(shares) if shares else lit(None)

    rows = visits.with_columns(
        episode=col("patient") * VISITS + col("visit"),
        reason=when("surgical").then(reason(medical=False)).otherwise(reason(medical=True)),
    )
    rows = lookup(rows, reasons, "reason").with_columns(
        elective=dice.chance(col("elective")), heart_surgery=col("service") == "CSURG"
    )
    return _timed(dice, rows)


def _timed(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """About half of the operations follow some days on a ward. Other planned ones arrive that morning."""
    rows = rows.with_columns(
        early=col("surgical") & dice.chance(0.7 - 0.25 * col("elective")),
        op_start=when("surgical").then(dice.uniform(8, 13.5)),
    )
    return rows.with_columns(
        op_end=col("op_start") + dice.around(1.6 + 0.6 * col("severity"), 0.25).clip(0.5, 4) + 2 * col("heart_surgery"),
        admit=when(~col("surgical"))
        .then(dice.uniform(6, 22))
        .when("early")
        .then(dice.integer(-5, -3) * 24 + dice.uniform(8, 18))
        .when("elective")
        .then(dice.pick({435: 4, 0: 2, 330: 2, 380: 2}) / 60)  # 07:15 and 00:00 are nominal, as in MIMIC-IV
        .otherwise(dice.uniform(-34, 4)),
    )
