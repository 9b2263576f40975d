"""Faults of the real data sets, put into finished tables. None touches a work-up result or a treatment's start."""

from collections.abc import Callable

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import stack
from periop.sources.synthetic.dice import Dice

PLACEHOLDER_SECONDS = -3_690_000_000
POTASSIUM = 50971
AWKWARD_COMMENT = 'HEMOLYZED, "SLIGHTLY".\nINTERPRET WITH CAUTION.'


def _set(who: pl.Expr, column: str, value: pl.Expr | float | None) -> pl.Expr:
    return when(who).then(value).otherwise(column).alias(column)


def _patients(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """A date of death years before any admission."""
    return rows.with_columns(_set(dice.chance(0.004), "dod", pl.date(col("anchor_year") - 4, 6, 1)))


def _admissions(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(_set(dice.chance(0.08), "deathtime", None))


def _transfers(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(_set((col("eventtype") == "ED") & dice.chance(0.2), "hadm_id", None))


def _procedures(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """Dated outside the admission."""
    return rows.with_columns(_set(dice.chance(0.005), "chartdate", col("chartdate").dt.offset_by("-40d")))


def _labevents(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    routine = col("priority") == "ROUTINE"
    potassium = routine & (col("itemid") == POTASSIUM)
    unmeasured, implausible = potassium & dice.chance(0.02), potassium & dice.chance(0.005)
    rows = rows.with_columns(_set(implausible, "valuenum", 99.0), _set(implausible, "value", lit("99")))
    return rows.with_columns(
        _set(dice.chance(0.05), "hadm_id", None),
        _set(routine & dice.chance(0.012), "storetime", None),
        _set(dice.chance(0.06) | unmeasured, "value", lit("___")),
        _set(unmeasured, "valuenum", None),
        comments=when(unmeasured).then(lit(AWKWARD_COMMENT)),
    )


def _microbiology(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(_set(dice.chance(0.06), "storetime", None))


def _prescriptions(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """Stopped before it starts."""
    backwards = (col("route") == "SC") & dice.chance(0.15)
    return rows.with_columns(_set(backwards, "stoptime", col("starttime") - pl.duration(hours=2)))


def _stored_early(share: float) -> Callable[[Dice, pl.DataFrame], pl.DataFrame]:
    return lambda dice, rows: rows.with_columns(
        _set(dice.chance(share), "storetime", col("charttime") - pl.duration(minutes=dice.integer(1, 20)))
    )


def _eicu_patients(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """Blanks and children, alike in all unit stays of a hospital stay."""
    lot = col("patienthealthsystemstayid") * 37 % 199
    return rows.with_columns(
        _set(lot < 2, "hospitaldischargestatus", None),
        _set(lot < 2, "hospitaldischargelocation", None),
        _set(lot.is_between(2, 3), "age", when(lot == 2).then(lit("16"))),
        _set(lot == 4, "gender", lit("Unknown")),
        _set(dice.chance(0.03), "admissionweight", None),
    )


def _eicu_labs(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    """A revised result is a second row: the first was wrong, and the right one comes hours or days later."""
    rows = rows.with_columns(revised=col("labname").is_in(["potassium", "sodium", "Hgb"]) & dice.chance(0.05))
    wrong = (col("labresult") * 1.08).round(1)
    return stack(
        rows.with_columns(
            _set(col("revised"), "labresult", wrong), _set(col("revised"), "labresulttext", wrong.cast(pl.String))
        ),
        rows.filter("revised").with_columns(col("labresultrevisedoffset") + dice.integer(120, 2400)),
    )


def _eicu_medications(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    cancelled = rows.filter(dice.chance(0.03)).with_columns(drugordercancelled=lit("Yes"))
    return stack(rows.with_columns(_set(dice.chance(0.05), "drugname", None)), cancelled)


def _eicu_diagnoses(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(_set(dice.chance(0.15), "icd9code", None))


def _vitaldb_cases(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    undated, infant = dice.chance(0.004), dice.chance(0.003)
    rows = rows.with_columns(_set(dice.chance(0.006), "age", lit("12")))
    return rows.with_columns(
        _set(undated, "adm", PLACEHOLDER_SECONDS),
        _set(undated, "dis", PLACEHOLDER_SECONDS),
        _set(dice.chance(0.004), "aneend", PLACEHOLDER_SECONDS),
        _set(infant, "age", lit("0.3")),
        _set(dice.chance(0.02), "asa", None),
        _set(dice.chance(0.2), "dx", col("dx") + " "),
        _set(dice.chance(0.05), "opname", col("opname") + " "),
        _set(dice.chance(0.38), "intraop_ebl", None),
        _set(dice.chance(0.42), "intraop_uo", None),
        _set(dice.chance(0.003), "intraop_rbc", 400),
        *(
            _set(dice.chance(0.06), name, None)
            for name in rows.columns
            if name in ("preop_hb", "preop_alb", "preop_cr")
        ),
    )


def _vitaldb_labs(dice: Dice, rows: pl.DataFrame) -> pl.DataFrame:
    return stack(rows, rows.filter(dice.chance(0.01)))


FAULTS = {
    "hosp/patients": _patients,
    "hosp/admissions": _admissions,
    "hosp/transfers": _transfers,
    "hosp/procedures_icd": _procedures,
    "hosp/labevents": _labevents,
    "hosp/microbiologyevents": _microbiology,
    "hosp/prescriptions": _prescriptions,
    "hosp/emar": _stored_early(0.03),
    "icu/outputevents": _stored_early(0.16),
    "patient": _eicu_patients,
    "lab": _eicu_labs,
    "medication": _eicu_medications,
    "diagnosis": _eicu_diagnoses,
    "clinical_data": _vitaldb_cases,
    "lab_data": _vitaldb_labs,
}


def spoiled(dice: Dice, table: str, rows: pl.DataFrame) -> pl.DataFrame:
    return FAULTS[table](dice, rows) if table in FAULTS else rows
