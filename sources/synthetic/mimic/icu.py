"""The ICU module's charting."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import catalogue, lookup, stack
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.mimic.keys import IDS, at, keyed
from periop.sources.synthetic.mimic.results import as_text, items
from periop.sources.synthetic.mimic.stays import stay_id

IRRIGANT_ML = 3000
# A typical rate, its unit, and the amount per hour of one such unit for 80 kg
INFUSIONS = {
    "propofol": (30.0, "mcg/kg/min", 4.8),
    "norepinephrine": (0.12, "mcg/kg/min", 4.8),
    "insulin": (3.0, "units/hour", 1.0),
}


def dictionary() -> pl.DataFrame:
    rows = stack(items("vitals").with_columns(linksto=lit("chartevents")), catalogue("icu_items"))
    return rows.with_columns(unitname="unit")


def _in_stay(rows: pl.DataFrame, spells: pl.DataFrame, episodes: pl.DataFrame, hour: str) -> pl.DataFrame:
    rows = lookup(rows, dictionary().select("name", "itemid", "linksto", "unit"), "name")
    rows = lookup(rows, spells.select("spell", "leaves"), "spell")
    return keyed(rows, episodes, "weight").with_columns(stay_id=stay_id(hour))


def _charted(rows: pl.DataFrame, spells: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    return _in_stay(rows, spells, episodes, "hour").select(
        *IDS, "stay_id", "itemid", "value", charttime=at("hour"), storetime=at("reported"), valueuom="unit"
    )


def chart_events(vitals: pl.DataFrame, spells: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    arrivals = keyed(spells, episodes, "weight", "height")
    build = (
        arrivals.select("episode", "spell", hour="start", name=lit(name), reported=col("start") + 1, value=name)
        for name in ("weight", "height")
    )
    rows = _charted(stack(*build, vitals), spells, episodes)
    return rows.with_columns(valuenum="value", value=as_text(col("value")), warning=0)


def output_events(dice: Dice, urine: pl.DataFrame, spells: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """Where the bladder is irrigated, what comes out holds the irrigant too."""
    rows = urine.with_columns(irrigated=dice.chance(0.01))
    irrigated = rows.filter("irrigated")
    rows = stack(
        rows.filter(~col("irrigated")).with_columns(name=lit("urine")),
        irrigated.with_columns(name=lit("irrigant_in"), value=IRRIGANT_ML),
        irrigated.with_columns(name=lit("irrigant_out"), value=col("value") + IRRIGANT_ML),
    )
    return _charted(rows, spells, episodes).with_columns(valueuom=lit("ml"))


def intervals(support: pl.DataFrame, spells: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """Rows of inputevents and procedureevents, told apart by `linksto`. Ventilation ends in an extubation."""
    extubations = support.filter(name="ventilation").with_columns(
        name=lit("extubation"), start="end", end=col("end") + 1 / 60
    )
    rows = lookup(stack(support, extubations), spells.filter(kind="first").select("episode", "spell"), "episode")
    order = col("hadm_id") * 100 + pl.int_range(pl.len()).over("hadm_id")
    return _in_stay(rows, spells, episodes, "start").with_columns(
        starttime=at("start"),
        endtime=at("end"),
        orderid=order,
        linkorderid=order,
        patientweight="weight",
        statusdescription=lit("FinishedRunning"),
    )


def input_events(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """Stored as they start, yet `amount` and `endtime` describe the finished infusion."""
    typical, unit, hourly = (
        col("name").replace_strict({name: facts[part] for name, facts in INFUSIONS.items()}) for part in range(3)
    )
    rate = dice.around(typical, 0.4).round(3)
    per_kg = when(unit.str.contains("kg")).then(col("weight") / 80).otherwise(1)
    return rows.filter(linksto="inputevents").with_columns(
        storetime=at(col("start") + dice.around(0.2, 0.8)),
        amount=(rate * hourly * per_kg * (col("end") - col("start"))).round(3),
        amountuom="unit",
        rate=rate,
        rateuom=unit,
        ordercategoryname=lit("01-Drips"),
        ordercategorydescription=lit("Continuous Med"),
    )


def procedure_events(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """Most are stored only once they have ended."""
    lasting = col("name").is_in(["ventilation", "dialysis"])
    return rows.filter(linksto="procedureevents").with_columns(
        storetime=at(when(dice.chance(0.9)).then("end").otherwise("start") + dice.around(0.3, 0.8)),
        value=(col("endtime") - col("starttime")).dt.total_minutes(),
        valueuom=when(lasting).then(lit("min")).otherwise(lit("None")),
        ordercategorydescription=when(lasting).then(lit("ContinuousProcess")).otherwise(lit("Task")),
    )
