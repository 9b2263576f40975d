"""Unit stays, why they began, and the APACHE tables."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import each_with, lookup, stack
from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.outcomes import COMPLICATIONS
from periop.sources.synthetic.simulation import eicu_hospital

STAY = "patientunitstayid"
ETHNICITIES = {
    "white": "Caucasian",
    "black": "African American",
    "hispanic": "Hispanic",
    "asian": "Asian",
    "unknown": "Other/Unknown",
}
FROM_THEATRE = "Was the patient admitted from the O.R. or went to the O.R. within 4 hours of admission?"
APACHE_NAME = col("apache").str.split("|").list.last()


def keyed_episodes(episodes: pl.DataFrame) -> pl.DataFrame:
    """The id is that of the first unit stay, under which every event is filed."""
    return episodes.with_columns((1_000_000 + 3 * col("episode")).alias(STAY))


def keyed(rows: pl.DataFrame, episodes: pl.DataFrame, *more: str) -> pl.DataFrame:
    return lookup(rows, episodes.select("episode", STAY, "icu_in", *more), "episode")


def offset(hour: str | pl.Expr) -> pl.Expr:
    """Minutes from `icu_in`."""
    hours = col(hour) if isinstance(hour, str) else hour
    return (hours * 60).round().cast(pl.Int64) - (col("icu_in") * 60).round().cast(pl.Int64)


def _clock(hour: str) -> pl.Expr:
    return (pl.datetime(2100, 1, 1) + pl.duration(minutes=(col(hour) * 60).round().cast(pl.Int64))).dt.strftime("%T")


def _either(condition: str | pl.Expr, yes: str, no: str) -> pl.Expr:
    return when(condition).then(lit(yes)).otherwise(lit(no))


def patients(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """A first stay each. Some move to step-down in the same minute, and some return later."""
    first = episodes.with_columns(
        unitvisitnumber=1 + dice.chance(0.03).cast(pl.Int64),
        unitstaytype=lit("admit"),
        unitadmitsource=_either("surgical", "Operating Room", "Emergency Department"),
        apacheadmissiondx=APACHE_NAME,
        hospitaldischargeyear=dice.integer(2014, 2015),
    )

    def later(rows: pl.DataFrame, number: int, kind: str, source: str, start: str, end: pl.Expr) -> pl.DataFrame:
        return rows.with_columns(
            col(STAY) + number,
            col("unitvisitnumber") + 1,
            unitstaytype=lit(kind),
            unitadmitsource=lit(source),
            apacheadmissiondx=None,
            icu_in=start,
            icu_out=end,
        )

    stepping_down = first.filter(col("return_in").is_null() & ~col("dies_in_icu") & dice.chance(0.12))
    stays = stack(
        first,
        later(stepping_down, 1, "stepdown/other", "ICU to SDU", "icu_out", col("icu_out") + 18),
        later(first.drop_nulls("return_in"), 2, "readmit", "Floor", "return_in", col("return_out")),
    )
    dies_here = col("dies_in_icu") & (col("icu_out") == col("discharge"))
    return stays.sort(STAY).with_columns(
        patienthealthsystemstayid=500_000 + col("episode"),
        uniquepid=pl.format("{}-{}", (eicu_hospital() + 1).cast(pl.String).str.zfill(3), col("patient") + 10_000),
        gender=_either("female", "Female", "Male"),
        age=when(col("age") > 89).then(lit("> 89")).otherwise(col("age").cast(pl.String)),
        ethnicity=col("ethnicity").replace_strict(ETHNICITIES),
        hospitalid=eicu_hospital() + 1,
        wardid=eicu_hospital() + 101,
        admissionheight="height",
        admissionweight="weight",
        dischargeweight=(col("weight") + dice.normal(2 * pl.sum_horizontal(COMPLICATIONS), 1)).round(1),
        hospitaladmittime24=_clock("admit"),
        hospitaladmitoffset=offset("admit"),
        hospitaladmitsource=_either("elective", "Direct Admit", "Emergency Department"),
        hospitaldischargetime24=_clock("discharge"),
        hospitaldischargeoffset=offset("discharge"),
        hospitaldischargelocation=_either("dies_in_hospital", "Death", "Home"),
        hospitaldischargestatus=_either("dies_in_hospital", "Expired", "Alive"),
        unittype=_either("heart_surgery", "CSICU", "Med-Surg ICU"),
        unitadmittime24=_clock("icu_in"),
        unitdischargetime24=_clock("icu_out"),
        unitdischargeoffset=offset("icu_out"),
        unitdischargelocation=_either(dies_here, "Death", "Floor"),
        unitdischargestatus=_either(dies_here, "Expired", "Alive"),
    )


def admission_diagnoses(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """Entered after the patient has arrived."""
    rows = episodes.with_columns(admitdxenteredoffset=dice.around(60, 1).clip(1, 2160).cast(pl.Int64))

    def answers(stays: pl.DataFrame, path: pl.Expr) -> pl.DataFrame:
        name = path.str.split("|").list.last()
        return stays.select(
            STAY, "admitdxenteredoffset", admitdxpath="admission diagnosis|" + path, admitdxname=name, admitdxtext=name
        )

    kind = _either("surgical", "Operative", "Non-operative")
    return stack(
        answers(rows, pl.format("All Diagnosis|{}|Diagnosis|{}", kind, col("apache"))),
        answers(rows, f"{FROM_THEATRE}|" + _either("surgical", "Yes", "No")),
        answers(rows.filter("surgical"), "Elective|" + _either("elective", "Yes", "No")),
    )


def apache_variables(episodes: pl.DataFrame, labs: pl.DataFrame, vitals: pl.DataFrame) -> pl.DataFrame:
    """The worst values of the first ICU day, with no time, and -1 for a missing one."""
    first_day = keyed(stack(labs, vitals), episodes).filter(offset("hour").is_between(0, 1440))

    def values(name: str) -> pl.Expr:
        return col("value").filter(col("name") == name)

    worst = first_day.group_by(STAY).agg(
        creatinine=values("creatinine").max(),
        albumin=values("albumin").min(),
        heartrate=values("heart_rate").max(),
        meanbp=values("mean_pressure").min(),
    )
    ventilated = (col("heart_surgery") | (offset("onset_respiratory_failure") < 1440)).fill_null(False).cast(pl.Int64)
    rows = episodes.select(STAY, intubated=ventilated, vent=ventilated, dialysis=col("chronic_dialysis").cast(pl.Int64))
    return rows.join(worst, on=STAY, how="left", maintain_order="left").fill_null(-1)


def apache_results(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """Two rows per stay, with scores that reflect how it went."""
    score = dice.normal(48 + 7 * pl.sum_horizontal(COMPLICATIONS) + 20 * col("dies_in_hospital"), 10).clip(5)
    rows = episodes.select(
        STAY,
        apachescore=score.cast(pl.Int64),
        predictedhospitalmortality=when(dice.chance(0.08)).then(-1).otherwise(sigmoid((score - 100) / 16).round(4)),
        actualhospitalmortality=_either("dies_in_hospital", "EXPIRED", "ALIVE"),
        actualiculos=(offset("icu_out") / 1440).round(4),
    )
    return each_with(rows, pl.DataFrame({"apacheversion": ["IV", "IVa"]}))
