"""Every MIMIC-IV table of one batch."""

import polars as pl

from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.mimic import billing, icu, orders, results, stays
from periop.sources.synthetic.simulation import Records


def dictionaries() -> dict[str, pl.DataFrame]:
    return {
        "hosp/d_icd_diagnoses": billing.dictionary("diagnoses"),
        "hosp/d_icd_procedures": billing.dictionary("procedures"),
        "hosp/d_labitems": results.lab_dictionary(),
        "icu/d_items": icu.dictionary(),
    }


def tables(dice: Dice, records: Records, patients: pl.DataFrame, episodes: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`patients` and `episodes` are those of keys.py."""
    spells = stays.interrupted(dice, records.spells)
    icu_stays = stays.icu_stays(spells, episodes)
    ordered = orders.numbered(dice, records.orders, episodes)
    prescribed = orders.prescriptions(ordered)
    intervals = icu.intervals(records.support, spells, episodes)
    return {
        "hosp/patients": stays.patients(dice, patients, episodes),
        "hosp/admissions": stays.admissions(dice, episodes),
        "hosp/services": stays.services(episodes),
        "hosp/transfers": stays.transfers(icu_stays, episodes),
        "hosp/diagnoses_icd": billing.diagnoses(dice, episodes),
        "hosp/procedures_icd": billing.procedures(episodes, records.support),
        "hosp/drgcodes": billing.drg_codes(episodes),
        "hosp/labevents": results.lab_events(records.labs, episodes),
        "hosp/microbiologyevents": results.microbiology(records.cultures, episodes),
        "hosp/omr": results.outpatient_records(dice, episodes),
        "hosp/poe": orders.provider_orders(ordered),
        "hosp/prescriptions": prescribed,
        "hosp/emar": orders.administrations(dice, prescribed),
        "icu/icustays": icu_stays,
        "icu/chartevents": icu.chart_events(records.vitals, spells, episodes),
        "icu/outputevents": icu.output_events(dice, records.urine, spells, episodes),
        "icu/inputevents": icu.input_events(dice, intervals),
        "icu/procedureevents": icu.procedure_events(dice, intervals),
    }
