"""Codes given after discharge: diagnoses, procedures and the DRG."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import entries, lookup, stack
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.mimic.keys import IDS, at
from periop.sources.synthetic.outcomes import BURDENS, COMPLICATIONS

# [ICD-9, ICD-10]
URINARY_INFECTION = ["5990", "N390"]
VALVE_INFECTION = ["99661", "T826XXA"]
VALVE_FAULTS = [["4210", "I330"], ["99602", "T8201XA"], ["99671", "T82897A"]]  # endocarditis, breakdown, other
DO_NOT_RESUSCITATE = ["V4986", "Z66"]
BYPASS_PUMP = ["3961", "5A1221Z"]
INTUBATION = ["9604", "0BH17EZ"]
VENTILATION_UNDER_96_HOURS = ["9671", "5A1945Z"]
VENTILATION_OVER_96_HOURS = ["9672", "5A1955Z"]
DIALYSIS = ["3995", "5A1D90Z"]


def dictionary(kind: str) -> pl.DataFrame:
    """Of `diagnoses` or of `procedures`."""
    titles = entries("icd_titles")[kind]
    rows = [(code, version, title) for version in titles for code, title in titles[version].items()]
    return pl.DataFrame(rows, schema=["icd_code", "icd_version", "long_title"], orient="row")


def _billed(rows: pl.DataFrame, who: pl.Expr, codes: list[str] | pl.Expr, **more: pl.Expr) -> pl.DataFrame:
    pair = lit(codes) if isinstance(codes, list) else codes
    code = when(col("icd_version") == 9).then(pair.list.get(0)).otherwise(pair.list.get(1))
    return rows.select(*IDS, "icd_version", icd_code=when(who).then(code), **more).drop_nulls("icd_code")


def _numbered(*codes: pl.DataFrame) -> pl.DataFrame:
    rows = stack(*codes).unique(["hadm_id", "icd_code"], keep="first", maintain_order=True)
    return rows.sort("hadm_id", maintain_order=True).with_columns(seq_num=pl.int_range(pl.len()).over("hadm_id") + 1)


def diagnoses(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """What the patient came with is first. Some thromboses are found only on a readmission within 30 days."""
    found_later = col("vte") & col("readmission") & (col("readmission_day") < 20)
    rows = episodes.with_columns(
        vte=col("vte") & ~found_later.fill_null(False),
        returns_with_vte=col("episode").is_in((col("episode") + 1).filter(found_later).implode()),
    )
    codes = {outcome: BURDENS[outcome]["diagnosis"] for outcome in COMPLICATIONS}
    return _numbered(
        *(_billed(rows, col("presenting") == outcome, codes[outcome]) for outcome in COMPLICATIONS),
        _billed(rows, col("returns_with_vte"), codes["vte"]),
        _billed(rows, lit(True), col("diagnosis")),
        *(_billed(rows, col(name) & dice.chance(BURDENS[name]["billed"]), codes[name]) for name in COMPLICATIONS),
        *(_billed(rows, col(entry["condition"]), entry["diagnosis"]) for entry in entries("conditions")),
        _billed(rows, col("minor_infection").is_not_null(), URINARY_INFECTION),
        _billed(rows, col("valve") & col("sepsis") & dice.chance(0.3), VALVE_INFECTION),
        *(_billed(rows, col("valve") & dice.chance(0.025), fault) for fault in VALVE_FAULTS),
        _billed(rows, dice.chance(0.01 + 0.5 * col("dies_in_hospital")), DO_NOT_RESUSCITATE),
    )


def procedures(episodes: pl.DataFrame, support: pl.DataFrame) -> pl.DataFrame:
    """Ventilation is coded by its whole duration, yet dated on its first day."""
    supported = lookup(support, episodes.select("episode", *IDS, "midnight", "icd_version"), "episode")
    the_day, start_day = {"chartdate": col("midnight").dt.date()}, {"chartdate": at("start").dt.date()}
    ventilated_hours = when(col("name") == "ventilation").then(col("end") - col("start"))
    return _numbered(
        _billed(episodes, lit(True), col("procedure"), **the_day),
        _billed(
            episodes, col("heart_surgery") & (col("reason") != "transcatheter_aortic_valve"), BYPASS_PUMP, **the_day
        ),
        _billed(supported, col("name") == "intubation", INTUBATION, **start_day),
        _billed(supported, ventilated_hours.is_between(24, 96), VENTILATION_UNDER_96_HOURS, **start_day),
        _billed(supported, ventilated_hours > 96, VENTILATION_OVER_96_HOURS, **start_day),
        _billed(supported, col("name") == "dialysis", DIALYSIS, **start_day),
    )


def drg_codes(episodes: pl.DataFrame) -> pl.DataFrame:
    """Severity grades the stay's complications, which is why it must never be a feature."""
    severity = (1 + pl.sum_horizontal(COMPLICATIONS).cast(pl.Int64)).clip(1, 4)
    return episodes.select(
        *IDS,
        drg_type=lit("APR"),
        drg_code="drg",
        drg_severity=severity,
        drg_mortality=when("dies_in_hospital").then(4).otherwise(severity),
    )
