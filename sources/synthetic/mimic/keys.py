"""MIMIC-IV's identifiers and shifted calendar."""

import polars as pl
from polars import col, when

from periop.sources.synthetic.catalogue import lookup
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.population import VISITS
from periop.sources.synthetic.simulation import Records

# The first year of each anchor_year_group. Late years are common, so that a temporal split has three sizeable parts.
YEAR_GROUPS = {2008: 12, 2011: 12, 2014: 14, 2017: 38, 2020: 24}
FIRST_ICD10_YEAR = 2016
IDS = ("subject_id", "hadm_id")


def anchored_patients(dice: Dice, records: Records) -> pl.DataFrame:
    """Patients with their anchors, and `main_day`: the shifted midnight from which their days count."""
    rows = records.patients.with_columns(
        subject_id=10_000_000 + col("patient"), anchor_year=dice.integer(2110, 2190), group=dice.pick(YEAR_GROUPS)
    )
    years = dice.pick({0: 50, 1: 30, 2: 20})
    rows = rows.with_columns(years_on=when(col("group") == max(YEAR_GROUPS)).then(0).otherwise(years))
    return rows.with_columns(
        main_day=pl.datetime(col("anchor_year") + col("years_on"), 1, 1) + pl.duration(days=dice.integer(10, 350))
    )


def keyed_episodes(records: Records, patients: pl.DataFrame) -> pl.DataFrame:
    """Episodes with `subject_id`, `hadm_id`, `icd_version` and `midnight`. Ids are not in time order."""
    anchors = patients.select("patient", "subject_id", "main_day", "group", "anchor_year")
    rows = lookup(records.episodes, anchors, "patient").with_columns(
        hadm_id=20_000_000 + col("patient") * VISITS + (2 * col("visit") + col("patient")) % VISITS,
        midnight=col("main_day") + pl.duration(days="day"),
    )
    real_year = col("group") + 1 + col("midnight").dt.year() - col("anchor_year")
    return rows.with_columns(icd_version=when(real_year < FIRST_ICD10_YEAR).then(9).otherwise(10))


def keyed(rows: pl.DataFrame, episodes: pl.DataFrame, *more: str) -> pl.DataFrame:
    return lookup(rows, episodes.select("episode", "subject_id", "hadm_id", "midnight", *more), "episode")


def at(hour: str | pl.Expr) -> pl.Expr:
    """An hour of an episode as a time stamp, to the minute."""
    hours = col(hour) if isinstance(hour, str) else hour
    return col("midnight") + pl.duration(minutes=(hours * 60).round().cast(pl.Int64))
