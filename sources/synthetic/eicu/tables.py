"""Every eICU table of one batch."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import catalogue, entries, lookup, stack
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.eicu import stays
from periop.sources.synthetic.eicu.stays import STAY, keyed, offset
from periop.sources.synthetic.outcomes import BURDENS
from periop.sources.synthetic.simulation import Records

TREATMENT_STRINGS = {
    "ventilation": "pulmonary|ventilation and oxygenation|mechanical ventilation",
    "intubation": "pulmonary|radiologic procedures / bronchoscopy|reintubation",
    "dialysis": "renal|dialysis|C V V H",
}
INFUSIONS = {
    "propofol": "Propofol (mcg/kg/min)",
    "norepinephrine": "Norepinephrine (mcg/min)",
    "insulin": "Insulin (units/hr)",
}


def tables(dice: Dice, records: Records) -> dict[str, pl.DataFrame]:
    episodes = stays.keyed_episodes(records.episodes)
    first_spells = records.spells.filter(kind="first").select("spell")
    vitals = keyed(lookup(records.vitals, first_spells, "spell"), episodes)
    support = keyed(records.support, episodes)
    return {
        "patient": stays.patients(dice, episodes),
        "admissionDx": stays.admission_diagnoses(dice, episodes),
        "apacheApsVar": stays.apache_variables(episodes, records.labs, records.vitals),
        "apachePatientResult": stays.apache_results(dice, episodes),
        "pastHistory": _past_history(dice, episodes),
        "admissiondrug": _home_drugs(dice, episodes),
        "diagnosis": _problems(dice, episodes),
        "treatment": _treatments(support, episodes),
        "respiratoryCare": support.filter(name="ventilation").select(
            STAY,
            respcarestatusoffset=offset("start"),
            airwaytype=lit("Oral ETT"),
            ventstartoffset=offset("start"),
            ventendoffset=0,
        ),
        "infusiondrug": support.filter(col("name").is_in(list(INFUSIONS))).select(
            STAY,
            infusionoffset=offset("start"),
            drugname=col("name").replace(INFUSIONS),
            drugrate=dice.integer(2, 20).cast(pl.String),
        ),
        "medication": _medications(dice, keyed(records.orders, episodes)),
        "lab": _labs(keyed(records.labs, episodes)),
        "microLab": keyed(records.cultures, episodes).select(
            STAY,
            culturetakenoffset=offset("hour"),
            culturesite=lit("Blood, Venipuncture"),
            organism=when("grows").then(lit("Escherichia coli")).otherwise(lit("no growth")),
        ),
        "intakeOutput": _urine(keyed(records.urine, episodes)),
        "vitalPeriodic": _monitor(vitals, "vitalPeriodic"),
        "vitalAperiodic": _monitor(vitals, "vitalAperiodic"),
        "nurseCharting": _nurse_charting(vitals),
    }


def _conditions(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """One row per chronic condition, with the offset of the admission note."""
    names = [entry["condition"] for entry in entries("conditions")]
    noted = episodes.select(STAY, *names, noted=dice.integer(-10, 60), entered=dice.around(100, 0.8).cast(pl.Int64))
    held = noted.unpivot(names, index=[STAY, "noted", "entered"], variable_name="condition").filter("value")
    return lookup(held, catalogue("conditions"), "condition").with_columns(entered=col("noted") + col("entered"))


def _past_history(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    value = col("history").str.split("/").list.last()
    return _conditions(dice, episodes).select(
        STAY,
        pasthistoryoffset="noted",
        pasthistoryenteredoffset="entered",
        pasthistorynotetype=lit("Admission"),
        pasthistorypath="notes/Progress Notes/Past History/Organ Systems/" + col("history"),
        pasthistoryvalue=value,
        pasthistoryvaluetext=value,
    )


def _home_drugs(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    return lookup(_conditions(dice, episodes), catalogue("drugs"), "drug").select(
        STAY, drugoffset="noted", drugenteredoffset="entered", drugname=col("mimic").str.to_uppercase().str.pad_end(60)
    )


def _problems(dice: Dice, episodes: pl.DataFrame) -> pl.DataFrame:
    """A complication is listed within hours of its onset, and what the patient came with on reaching the unit.

    Everyone has pain, so that no stay's list is empty.
    """
    pain = episodes.select(
        STAY,
        activeupondischarge=lit("True"),
        diagnosisoffset=dice.integer(5, 90),
        diagnosisstring=lit("neurologic|altered mental status / pain|pain"),
        diagnosispriority=lit("Other"),
    )
    return stack(
        pain,
        *(
            episodes.drop_nulls(f"onset_{outcome}").select(
                STAY,
                activeupondischarge=dice.pick({"True": 1, "False": 1}),
                diagnosisoffset=offset(f"onset_{outcome}").clip(0) + dice.integer(5, 50),
                diagnosisstring=lit(entry["problem"]),
                icd9code=lit(entry["problem_codes"]),
                diagnosispriority=when(outcome).then(lit("Major")).otherwise(lit("Primary")),
            )
            for outcome, entry in BURDENS.items()
            if "problem" in entry
        ),
    )


def _treatments(support: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    acute = support.filter(col("name").is_in(list(TREATMENT_STRINGS))).select(
        STAY, treatmentoffset=offset("start"), treatmentstring=col("name").replace(TREATMENT_STRINGS)
    )
    chronic = episodes.filter("chronic_dialysis").select(
        STAY, treatmentoffset=900, treatmentstring=lit("renal|dialysis|hemodialysis|for chronic renal failure")
    )
    return stack(acute, chronic).with_columns(activeupondischarge=lit("False"))


def _medications(dice: Dice, orders: pl.DataFrame) -> pl.DataFrame:
    return lookup(orders, catalogue("drugs").rename({"drug": "name"}), "name").select(
        STAY,
        drugorderoffset=offset("start") + dice.integer(-40, 50),
        drugstartoffset=offset("start"),
        drugivadmixture=lit("No"),
        drugordercancelled=lit("No"),
        drugname="eicu",
        dosage="dose",
        routeadmin="route",
        drugstopoffset=offset("end"),
    )


def _labs(labs: pl.DataFrame) -> pl.DataFrame:
    return lookup(labs, catalogue("labs").select("name", "eicu").drop_nulls(), "name").select(
        STAY,
        labresultoffset=offset("hour"),
        labtypeid=1,
        labname=col("eicu").list.get(0),
        labresult="value",
        labresulttext=col("value").cast(pl.String),
        labmeasurenamesystem=col("eicu").list.get(1),
        labresultrevisedoffset=offset("reported"),
    )


def _urine(urine: pl.DataFrame) -> pl.DataFrame:
    return urine.select(
        STAY,
        intakeoutputoffset=offset("hour"),
        outputtotal="value",
        intakeoutputentryoffset=offset("reported"),
        cellpath=lit("flowsheet|Flowsheet Cell Labels|I&O|Output (ml)|Urine"),
        celllabel=lit("Urine"),
        cellvaluenumeric="value",
        cellvaluetext=col("value").cast(pl.String),
    )


def _filed_in(table: str) -> dict[str, str]:
    """The vital signs that go to `table`, each with its name there."""
    return {entry["name"]: entry["eicu"][1] for entry in entries("vitals") if table in entry.get("eicu", ())}


def _monitor(vitals: pl.DataFrame, table: str) -> pl.DataFrame:
    columns = _filed_in(table)
    return (
        vitals.filter(col("name").is_in(list(columns)))
        .group_by(STAY, observationoffset=offset("hour"), maintain_order=True)
        .agg(col("value").filter(col("name") == name).max().alias(column) for name, column in columns.items())
    )


def _nurse_charting(vitals: pl.DataFrame) -> pl.DataFrame:
    names = _filed_in("nurseCharting")
    return vitals.filter(col("name").is_in(list(names))).select(
        STAY,
        nursingchartoffset=offset("hour"),
        nursingchartentryoffset=offset("reported"),
        nursingchartcelltypecat=lit("Vital Signs"),
        nursingchartcelltypevalname=col("name").replace(names),
        nursingchartvalue=col("value").cast(pl.String),
    )
