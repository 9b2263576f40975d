"""Made-up files in INSPIRE 1.4.2's format: `python -m tests.sources.inspire.synthetic DIR OPERATIONS [DENSITY]`."""

import gzip
import sys
from pathlib import Path

import numpy as np
import polars as pl

DAY = 1440
# Each item's unit, mean and spread, and how far a sicker patient moves it.
ITEMS = {
    "labs": {
        "creatinine": ("mg/dL", 1, 0.12, 0.1), "albumin": ("g/dL", 4, 0.4, -0.3), "hb": ("g/dL", 13, 1.5, -0.8),
        "sodium": ("mmol/L", 140, 3, -1), "platelet": ("/nL", 240, 50, 0), "wbc": ("/nL", 8, 2, 1),
        "lacate": ("mmol/L", 2, 0.4, 0.3), "crp": ("mg/dL", 3, 0.8, 0.5), "d_dimer": ("ug/mL", 2, 0.5, 0.2),
    },
    "ward_vitals": {
        "hr": ("/min", 76, 10, 4), "nibp_sbp": ("mmHg", 125, 14, -3), "bt": ("Celsius", 36.6, 0.3, 0.1),
        "spo2": ("%", 96, 1, -0.5), "rr": ("/min", 18, 2, 1),
    },
    "vitals": {
        "hr": ("/min", 70, 10, 4), "art_mbp": ("mmHg", 80, 10, -4), "ebl": ("mL", 200, 50, 30),
        "art_sbp": ("mmHg", 115, 14, -4), "art_dbp": ("mmHg", 62, 8, -3), "etco2": ("mmHg", 34, 3, 0),
        "spo2": ("%", 97, 1, -0.3), "rr": ("/min", 13, 2, 0), "vt": ("mL", 430, 60, 0), "pip": ("cmH2O", 17, 3, 1),
        "fio2": ("%", 45, 7, 1), "etsevo": ("vol%", 1.6, 0.3, 0), "cpat": (None, 1, 0.1, 0),
    },
}  # fmt: skip
DRUGS = [
    ("po", "amlodipine ", "C08CA01"), ("po", "gliclazide", "A10BB09"), ("iv", "cefazolin", "J01DB04"),
    ("ex", "ketoprofen", "M02AA10"), ("iv", "tramadol", None), ("po", "rebamipide", "A02BX14"),
]  # fmt: skip
HEADER = (
    "op_id,subject_id,hadm_id,case_id,opdate,age,sex,weight,height,race,asa,emop,department,antype,icd10_pcs,orin_time,"
    "orout_time,opstart_time,opend_time,admission_time,discharge_time,anstart_time,anend_time,cpbon_time,cpboff_time,"
    "icuin_time,icuout_time,inhosp_death_time,allcause_death_time"
)


def write_inspire(folder, operations=500, seed=0, dirt=0.03, density=1):
    """`dirt` is the share of rows with each fault. At `density` 5 an operation has about as many rows as a real one."""
    rng, folder = np.random.default_rng(seed), Path(folder)
    folder.mkdir(parents=True)
    (folder / "SYNTHETIC.json").write_text("{}")
    units = [(table, item, about[0], item) for table, items in ITEMS.items() for item, about in items.items()]
    pl.DataFrame(units, ["Table", "Label", "Unit", "Description"], orient="row").write_csv(
        folder / "parameters.csv", include_bom=True
    )
    ops = pl.DataFrame(list(_operations(rng, operations)), infer_schema_length=None)
    _write(folder, "operations", [_soiled(rng, ops, dirt).select(HEADER.split(","))])
    batches = list(ops.iter_slices(5000))
    for table, rows in {"labs": 30, "ward_vitals": 70, "vitals": 100}.items():
        _write(folder, table, (_measurements(rng, batch, table, rows * density, dirt) for batch in batches))
    _write(folder, "medications", (_medications(rng, batch, 16 * density) for batch in batches))
    _write(folder, "diagnosis", (_diagnoses(rng, batch, 4 * density) for batch in batches))
    return folder


def _write(folder, table, batches):
    with gzip.open(folder / f"{table}.csv.gz", "wb", compresslevel=1) as file:
        for number, batch in enumerate(batches):
            file.write(batch.write_csv(include_header=not number).encode("utf-8" if number else "utf-8-sig"))


def _operations(rng, count):
    ids, patient = iter(400_000_000 + rng.choice(10**8, count, replace=False)), 100_000_000
    while count:
        patient += 1
        rows = _patient(rng, patient)[:count]
        count -= len(rows)
        yield from (row | {"op_id": int(next(ids))} for row in rows)


def _patient(rng, patient):
    """Some have another operation: in the same admission, perhaps under the same anaesthetic, or in a later one."""
    risk, rows, admitted, stay, death = rng.normal(), [], 0, [], None
    person = {"subject_id": patient, "race": "Asian", "sex": "FM"[rng.integers(2)], "risk": risk}
    person |= {"age": int(np.clip(5 * round(11.5 + 1.2 * risk + 2 * rng.normal()), 20, 90))}
    person |= {"weight": round(rng.normal(64, 9)), "height": round(rng.normal(163, 8))}

    def happens(log_odds):
        return bool(rng.logistic() < log_odds + risk)

    while not rows or (death is None and rng.random() < 0.15):
        start, stay = admitted + DAY * int(rng.integers(3)) + 5 * int(rng.integers(90, 220)), []
        while not stay or rng.random() < 0.12:
            end = start + 5 * int(rng.integers(12, 60))
            in_icu = happens(-2)
            stay.append(person | {
                "hadm_id": 200_000_000 + patient % 10**7 * 10 + len(rows), "admission_time": admitted,
                "case_id": float(rng.integers(-32768, 32768)) if rng.random() < 0.16 else None,
                "opdate": start // DAY * DAY, "asa": int(np.clip(round(2 + 0.5 * risk + 0.6 * rng.normal()), 1, 5)),
                "emop": int(happens(-2.4)), "department": ["GS", "OS", "OT", "UR", "CTS"][rng.integers(5)],
                "antype": "General", "icd10_pcs": ["0FT44", "0SRC0", "08RJ3", "0DB60", "02100"][rng.integers(5)],
                "orin_time": start - 10, "anstart_time": start, "opstart_time": start + 20, "opend_time": end,
                "anend_time": end + 5, "orout_time": end + 10, "cpbon_time": None, "cpboff_time": None,
                "icuin_time": end + 15 if in_icu else None, "icuout_time": end + 2 * DAY if in_icu else None,
                "injured": happens(-2),
            })  # fmt: skip
            start = [start, end + 120, end + 3 * DAY][rng.integers(3)]
        left = max(row["orout_time"] for row in stay) + DAY * int(rng.exponential(5 * np.exp(0.4 * risk)))
        death = left + 5 if happens(-3) else None
        rows += [row | {"discharge_time": (left + 5) // DAY * DAY + 1435, "inhosp_death_time": death} for row in stay]
        admitted = (left // DAY + int(rng.integers(2, 400))) * DAY
    if death is None and happens(-2.2):
        death = left + int(rng.exponential(150 * DAY))
    registered = None if death is None else (death // DAY + int(rng.gamma(2, 6))) * DAY
    return [row | {"allcause_death_time": registered} for row in rows]


def _soiled(rng, ops, share):
    faults = [
        ("icuin_time", pl.col("discharge_time") + 90 * DAY), ("icuin_time", pl.col("orout_time") + 3 * DAY),
        ("inhosp_death_time", pl.col("inhosp_death_time").max().over("subject_id")),
        ("allcause_death_time", pl.lit(None)), ("allcause_death_time", pl.col("opdate") - 9 * DAY),
        ("discharge_time", pl.col("opdate") - 2 * DAY), ("admission_time", pl.col("opdate") + DAY),
        ("anstart_time", pl.col("opstart_time") + 30), ("opstart_time", pl.col("orout_time") + DAY),
        ("opend_time", pl.col("orin_time") - 60), ("orout_time", pl.col("orin_time") - 60),
        ("weight", pl.lit(6)), ("height", pl.lit(1650)), ("asa", pl.lit(6)),
        *((column, pl.lit(None)) for column in ops.select("^.*_time$", "asa", "icd10_pcs").columns),
    ]  # fmt: skip
    for column, wrong in faults:
        is_hit = pl.Series(rng.random(len(ops)) < share)
        ops = ops.with_columns(pl.when(is_hit).then(wrong).otherwise(column).alias(column))
    return ops


def _rows(rng, ops, each, earliest, latest):
    """So many rows for each operation, on the 5-minute grid between two of its times."""
    rows = ops.with_columns(earliest=earliest, latest=latest)[np.repeat(np.arange(len(ops)), each)]
    time = pl.col("earliest") + (pl.col("latest") - pl.col("earliest")) * pl.Series(rng.random(len(rows)))
    return rows.with_columns(chart_time=time.cast(pl.Int64) // 5 * 5)


def _measurements(rng, ops, table, each, dirt):
    admitted, started = pl.col("admission_time"), pl.col("anstart_time")
    span = {
        "labs": (started - 6 * DAY, started + 5 * DAY),
        "ward_vitals": (admitted, pl.col("discharge_time")),
        "vitals": (pl.col("orin_time") - 5, pl.col("orout_time") + 10),
    }
    rows, items = _rows(rng, ops, each, *span[table]), ITEMS[table]
    which = rng.integers(len(items), size=len(rows))
    which[:: 5 if table == "labs" else len(rows)] = 0  # creatinine is the commonest
    names = pl.Series(list(items))[which]
    mean, spread, shift = np.array([about[1:] for about in items.values()])[which].T
    rise = (names == "creatinine") & rows["injured"] & (rows["chart_time"] > rows["opend_time"])
    noise = rng.normal(size=len(rows)) * np.where(names == "creatinine", 0.4, 1)
    levels = np.clip(np.round(4 * (noise + shift / spread * rows["risk"].to_numpy())), -9, 10) / 4
    value = pl.Series(np.round(mean + spread * levels + 0.8 * rise.to_numpy(), 2)).scatter(
        np.flatnonzero(rng.random(len(rows)) < dirt), None
    )
    ids = ["op_id", "subject_id"] if table == "vitals" else ["subject_id"]
    return rows.select(*ids, "chart_time", item_name=names, value=value)


def _medications(rng, ops, each):
    rows = _rows(rng, ops, each, pl.col("admission_time"), pl.col("discharge_time"))
    drugs = pl.DataFrame(DRUGS, ["route", "drug_name", "atc_code"], orient="row")
    return rows.select("subject_id", "chart_time").hstack(drugs[rng.integers(len(drugs), size=len(rows))])


def _diagnoses(rng, ops, each):
    """Some before the admission and some within it, where a death is written down too."""
    rows = _rows(rng, ops, each, pl.col("admission_time") - 10 * DAY, pl.col("discharge_time"))
    code = pl.Series(["I10", "E14", "C16", "K80", "I50", "N18"])[rng.integers(6, size=len(rows))]
    usual = rows.select("subject_id", pl.col("chart_time") // DAY * DAY, icd10_cm=code)
    fatal = ops.drop_nulls("inhosp_death_time")
    return usual.vstack(fatal.select("subject_id", chart_time="admission_time", icd10_cm=pl.lit("I46")))


if __name__ == "__main__":
    write_inspire(sys.argv[1], int(sys.argv[2]), density=int(sys.argv[3]) if sys.argv[3:] else 1)
