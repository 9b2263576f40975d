"""Patients, admissions, and where they lay."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import stack
from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.mimic.keys import IDS, at, keyed

RACES = {
    "white": "WHITE",
    "black": "BLACK/AFRICAN AMERICAN",
    "hispanic": "HISPANIC/LATINO - PUERTO RICAN",
    "asian": "ASIAN - CHINESE",
    "unknown": "UNKNOWN",
}


def patients(dice: Dice, people: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """Some die in the year after their last discharge, too late for any 30-day label."""
    ends = episodes.group_by("patient").agg(death=at("death").min(), last_discharge=at("discharge").max())
    late_death = when(dice.chance(sigmoid(col("lasting_frailty") - 2.3))).then(
        col("last_discharge") + pl.duration(days=dice.integer(35, 360))
    )
    age = col("age") - col("years_on")
    return people.join(ends, on="patient", maintain_order="left").select(
        "subject_id",
        "anchor_year",
        gender=when("female").then(lit("F")).otherwise(lit("M")),
        anchor_age=when(age > 89).then(91).otherwise(age),
        anchor_year_group=pl.format("{} - {}", col("group"), col("group") + 2),
        dod=pl.coalesce("death", late_death).dt.date(),
    )


def admissions(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    emergency = ~col("elective")
    return episodes.select(
        *IDS,
        admittime=at("admit"),
        dischtime=at("discharge"),
        deathtime=when("dies_in_hospital").then(at("discharge")),
        admission_type=when(emergency)
        .then(dice.pick({"EW EMER.": 6, "URGENT": 2, "DIRECT EMER.": 1, "OBSERVATION ADMIT": 1}))
        .when("early")
        .then(lit("ELECTIVE"))
        .otherwise(lit("SURGICAL SAME DAY ADMISSION")),
        admission_location=when(emergency).then(lit("EMERGENCY ROOM")).otherwise(lit("PHYSICIAN REFERRAL")),
        discharge_location=when("dies_in_hospital")
        .then(lit("DIED"))
        .when(col("discharge") > 10 * 24)
        .then(lit("SKILLED NURSING FACILITY"))
        .otherwise(lit("HOME")),
        insurance=when(col("age") >= 65).then(lit("Medicare")).otherwise(dice.pick({"Private": 3, "Medicaid": 1})),
        language=lit("English"),
        marital_status=(col("patient") % 3).replace_strict({0: "MARRIED", 1: "SINGLE", 2: "WIDOWED"}),
        race=col("ethnicity").replace_strict(RACES),
        edregtime=when(emergency).then(at(col("admit") - 4)),
        edouttime=when(emergency).then(at("admit")),
        hospital_expire_flag=col("dies_in_hospital").cast(pl.Int64),
    )


def services(episodes: pl.DataFrame) -> pl.DataFrame:
    return episodes.select(*IDS, transfertime=at("admit"), curr_service="service")


def interrupted(dice: Dice, spells: pl.DataFrame) -> pl.DataFrame:
    """A trip out of the unit splits some spells into two ICU stays, from six minutes to three hours apart."""
    leaves = when((col("kind") == "first") & dice.chance(0.06)).then((col("start") + col("end")) / 2)
    return spells.with_columns(leaves=leaves, back=leaves + dice.uniform(0.1, 3))


def stay_id(hour: str) -> pl.Expr:
    return 30_000_000 + 2 * col("spell") + (col(hour) > col("leaves")).fill_null(False)


def icu_stays(spells: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """One row per ICU stay, with `start` and `end` in hours."""
    parts = stack(
        spells.with_columns(end=pl.coalesce("leaves", "end")), spells.drop_nulls("back").with_columns(start="back")
    )
    unit = (
        when("heart_surgery")
        .then(lit("Cardiac Vascular Intensive Care Unit (CVICU)"))
        .when("surgical")
        .then(lit("Surgical Intensive Care Unit (SICU)"))
        .otherwise(lit("Medical Intensive Care Unit (MICU)"))
    )
    return keyed(parts, episodes, "heart_surgery", "surgical").with_columns(
        stay_id=stay_id("start"),
        first_careunit=unit,
        last_careunit=unit,
        intime=at("start"),
        outtime=at("end"),
        los=((at("end") - at("start")).dt.total_minutes() / 1440).round(6),
    )


def transfers(stays: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """Each move lasts until the next. The last is the discharge, which has no unit and no end."""
    ward = (
        when("heart_surgery")
        .then(lit("Cardiac Surgery"))
        .when("surgical")
        .then(lit("Med/Surg"))
        .otherwise(lit("Medicine"))
    )

    def moves(rows: pl.DataFrame, eventtype: str, careunit: pl.Expr, hour: pl.Expr) -> pl.DataFrame:
        return rows.select(*IDS, eventtype=lit(eventtype), careunit=careunit, intime=at(hour))

    recovering = episodes.filter(col("surgical") & (col("icu_in") > col("op_end") + 3).fill_null(True))
    left_alive = keyed(stays.select("episode", "end"), episodes, "discharge", "heart_surgery", "surgical")
    rows = stack(
        moves(episodes.filter(~col("elective")), "ED", lit("Emergency Department"), col("admit") - 4),
        moves(episodes, "admit", ward, col("admit")),
        moves(recovering, "transfer", lit("PACU"), col("op_end")),
        moves(recovering, "transfer", ward, col("op_end") + 3),
        moves(stays, "transfer", col("first_careunit"), col("start")),
        moves(left_alive.filter(col("end") < col("discharge")), "transfer", ward, col("end")),
        moves(episodes, "discharge", lit(None), col("discharge")),
    ).sort("hadm_id", "intime", maintain_order=True)
    return rows.with_columns(
        outtime=col("intime").shift(-1).over("hadm_id"),
        transfer_id=col("hadm_id") * 20 + pl.int_range(pl.len()).over("hadm_id"),
    )
