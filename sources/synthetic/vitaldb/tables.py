"""VitalDB's two tables. Times are seconds from the start of the recording."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import catalogue, lookup
from periop.sources.synthetic.dice import Dice, sigmoid
from periop.sources.synthetic.population import ORGANS
from periop.sources.synthetic.simulation import Records

PREOPERATIVE_LABS = ("hb", "plt", "na", "k", "gluc", "alb", "bun", "cr")
INCISION_SECONDS = 1200


def cases(dice: Dice, episodes: pl.DataFrame, first_case: int) -> pl.DataFrame:
    """Episodes in random order, numbered, with the times of the operation."""
    rows = episodes.sort(dice.uniform()).with_columns(
        caseid=pl.int_range(pl.len()) + first_case, recording_start=col("op_start") - INCISION_SECONDS / 3600
    )
    return rows.with_columns(opend=_seconds(col("op_end"))).with_columns(caseend=col("opend") + dice.integer(400, 900))


def _seconds(hour: pl.Expr) -> pl.Expr:
    return (hour * 3600).round().cast(pl.Int64) - (col("recording_start") * 3600).round().cast(pl.Int64)


def tables(dice: Dice, records: Records, cases: pl.DataFrame) -> dict[str, pl.DataFrame]:
    names = catalogue("labs").select("name", test="vitaldb").drop_nulls()
    labs = lookup(records.labs, names, "name")
    # Nobody checks the blood after some lesser operations, so kidney injury there is unknown.
    facts = cases.select(
        "episode", "caseid", "recording_start", "op_end", unchecked=dice.chance(0.15 - 0.5 * col("severity"))
    )
    labs = lookup(labs, facts, "episode").filter(~(col("unchecked") & (col("hour") > col("op_end"))))
    return {
        "clinical_data": _clinical_data(dice, cases).join(
            _preoperative(labs), on="caseid", how="left", maintain_order="left"
        ),
        "lab_data": labs.select("caseid", dt=_seconds(col("hour")), name="test", result="value").sort(
            "caseid", "name", maintain_order=True
        ),
    }


def _preoperative(labs: pl.DataFrame) -> pl.DataFrame:
    earlier = labs.filter((col("hour") < 0) | (col("panel") == "workup")).sort("hour", maintain_order=True)
    return earlier.group_by("caseid").agg(
        col("value").filter(col("test") == test).last().alias(f"preop_{test}") for test in PREOPERATIVE_LABS
    )


def _clinical_data(dice: Dice, cases: pl.DataFrame) -> pl.DataFrame:
    """`adm` and `dis` are midnights. `icu_days` is the patient's total over all their cases, as in the real table."""
    icu_hours = pl.sum_horizontal(col("icu_out") - col("icu_in"), col("return_out") - col("return_in"))
    burden = pl.mean_horizontal(f"seen_{organ}" for organ in ORGANS)
    named = ("department", "optype", "opname", "dx", "approach")
    return cases.select(
        "caseid",
        "caseend",
        "opend",
        "height",
        "weight",
        subjectid=col("patient") + 1,
        casestart=0,
        anestart=dice.normal(-580, 420).clip(None, INCISION_SECONDS - 300).cast(pl.Int64),
        aneend=col("opend") + dice.integer(200, 800),
        opstart=INCISION_SECONDS,
        adm=_seconds(col("admit") // 24 * 24),
        dis=_seconds(col("discharge") // 24 * 24),
        icu_days=(icu_hours / 24).ceil().cast(pl.Int64).sum().over("patient"),
        death_inhosp=col("dies_in_hospital").cast(pl.Int64),
        age=when(col("age") > 89).then(lit(">89")).otherwise(col("age").cast(pl.String)),
        sex=when("female").then(lit("F")).otherwise(lit("M")),
        bmi=(col("weight") / (col("height") / 100) ** 2).round(1),
        asa=dice.normal(2.1 + 1.2 * burden, 0.35).round().clip(1, 4).cast(pl.Int64),
        emop=(~col("elective")).cast(pl.Int64),
        **{name: col("vitaldb").list.get(part) for part, name in enumerate(named)},
        position=lit("Supine"),
        ane_type=lit("General"),
        preop_htn=col("hypertension").cast(pl.Int64),
        preop_dm=col("diabetes").cast(pl.Int64),
        preop_ecg=when("chronic_fibrillation").then(lit("Atrial fibrillation")).otherwise(lit("Normal Sinus Rhythm")),
        preop_pft=when("copd").then(lit("Moderate obstructive")).otherwise(lit("Normal")),
        **_in_theatre(dice),
    )


def _in_theatre(dice: Dice) -> dict[str, pl.Expr]:
    """Lines and totals follow how rough the operation was, so they would flatter a preoperative model."""
    rough = col("site_shift") + col("severity")
    hours = col("op_end") - col("op_start")

    def total(typical: float, slope: float) -> pl.Expr:
        return (dice.around(typical, 0.3) * (slope * rough).exp()).cast(pl.Int64)

    return {
        "cormack": dice.pick({"I": 9, "II": 1}),
        "airway": lit("Oral"),
        "iv1": dice.pick({"Left forearm": 1, "Right forearm": 1}),
        "aline1": when(dice.chance(sigmoid(1.5 * rough))).then(lit("Left radial")),
        "cline1": when(dice.chance(sigmoid(1.5 * rough - 2))).then(lit("Right IJV")),
        "intraop_ebl": total(200, 0.9),
        "intraop_uo": total(250, -0.2),
        "intraop_rbc": total(0.4, 1.2),
        "intraop_crystalloid": (total(450, 0.3) * hours).cast(pl.Int64),
        "intraop_ppf": total(110, 0),
        "intraop_rocu": total(70, 0.1),
        "intraop_eph": total(8, 0.5),
        "intraop_phe": total(40, 1),
    } | {f"intraop_{name}": lit(0) for name in ("ffp", "colloid", "mdz", "ftn", "vecu", "epi", "ca")}
