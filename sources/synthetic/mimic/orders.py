"""Provider orders, the prescriptions that they stand for, and the doses given."""

import polars as pl
from polars import col, lit, when

from periop.sources.synthetic.catalogue import catalogue, each_with, lookup, stack
from periop.sources.synthetic.dice import Dice
from periop.sources.synthetic.mimic.keys import IDS, at, keyed

# order_type and order_subtype of what is not a drug
CONSULTS = {"physiotherapy": ("Consults", "Physical Therapy"), "nutrition": ("Nutrition", "Nutrition consult")}
DOSE_HOURS = (0.5, 24.5)


def numbered(dice: Dice, orders: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """Each order takes an odd poe_seq, and its discontinuation the next. One in five is entered after its start."""
    rows = keyed(orders, episodes, "discharge").sort("episode", "start", maintain_order=True)
    return rows.with_columns(
        poe_seq=2 * pl.int_range(pl.len()).over("subject_id") + 1, ordered=col("start") + dice.uniform(-0.8, 0.2)
    ).with_columns(poe_id=_poe_id(col("poe_seq")))


def _poe_id(sequence: pl.Expr) -> pl.Expr:
    return pl.format("{}-{}", col("subject_id"), sequence)


def provider_orders(orders: pl.DataFrame) -> pl.DataFrame:
    def consult(part: int) -> pl.Expr:
        return col("name").replace_strict({name: kind[part] for name, kind in CONSULTS.items()}, default=None)

    stopped = consult(0).is_null() & (col("end") < col("discharge"))
    rows = orders.with_columns(
        order_type=consult(0).fill_null("Medications"), order_subtype=consult(1), order_status=lit("Inactive")
    )
    return stack(
        rows.with_columns(
            ordertime=at("ordered"),
            transaction_type=lit("New"),
            discontinued_by_poe_id=when(stopped).then(_poe_id(col("poe_seq") + 1)),
        ),
        rows.filter(stopped).with_columns(
            poe_id=_poe_id(col("poe_seq") + 1),
            poe_seq=col("poe_seq") + 1,
            ordertime=at("end"),
            transaction_type=lit("D/C"),
            discontinue_of_poe_id="poe_id",
        ),
    )


def prescriptions(orders: pl.DataFrame) -> pl.DataFrame:
    amount, unit = (col("dose").str.split(" ").list.get(part) for part in (0, 1))
    return lookup(orders, catalogue("drugs").rename({"drug": "name"}), "name").with_columns(
        pharmacy_id=col("subject_id") * 1000 + col("poe_seq"),
        starttime=at("start"),
        stoptime=at("end"),
        drug_type=lit("MAIN"),
        drug="mimic",
        dose_val_rx=amount,
        dose_unit_rx=unit,
    )


def administrations(dice: Dice, prescribed: pl.DataFrame) -> pl.DataFrame:
    """The first two daily doses of each prescription. The first is always given."""
    rows = each_with(prescribed, pl.DataFrame({"after": DOSE_HOURS})).with_columns(hour=col("start") + col("after"))
    rows = rows.filter(col("hour") < col("end")).with_columns(emar_seq=pl.int_range(pl.len()).over("subject_id") + 1)
    return rows.select(
        *IDS,
        "emar_seq",
        "poe_id",
        "pharmacy_id",
        emar_id=pl.format("{}-{}", col("subject_id"), col("emar_seq")),
        charttime=at("hour"),
        medication="drug",
        event_txt=when(col("after") == DOSE_HOURS[0])
        .then(lit("Administered"))
        .otherwise(dice.pick({"Administered": 85, "Not Given": 15})),
        scheduletime=at("hour"),
        storetime=at(col("hour") + dice.around(0.05, 1.2).clip(0, 4)),
    )
