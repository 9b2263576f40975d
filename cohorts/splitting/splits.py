"""Splits and folds, by patient unless a paper split by case. They depend on ids and a seed, never on row order."""

from itertools import accumulate
from pathlib import Path

from periop.cohorts.candidates import columns_of, count_step
from periop.cohorts.spec import CohortSpec
from periop.cohorts.summary import Step
from periop.errors import PeriopError
from periop.warehouse import Connection, count_rows, identifier, run_sql

FOLDER = Path(__file__).parent
DPWM_YEARS = (2019, 2021)  # the first of validation and of test
HELD_OUT_SHARE = 0.15


def drop_later_periods(db: Connection, spec: CohortSpec, previous: Step) -> tuple[Step, str]:
    """Give `eligible` its temporal split. Returns who that dropped, and a note of the years."""
    if unknown := count_rows(db, "eligible WHERE year_shift IS NULL"):
        raise PeriopError(
            f"{spec.name} is split by time, but patients.anchor_year_group gives no years for {unknown:,} of its "
            "samples. Use the table as it was published."
        )
    run_sql(db, FOLDER / "years.sql")
    patients = dict(db.execute("SELECT first_year, count(DISTINCT subject_id) FROM years GROUP BY ALL").fetchall())
    has_late_years = count_rows(db, "patients WHERE anchor_year_group >= '2020'") > 0
    fits_dpwm = has_late_years and len({sum(year >= start for start in DPWM_YEARS) for year in patients}) == 3
    validation, test = DPWM_YEARS if fits_dpwm else _latest_years(spec, patients)
    run_sql(db, FOLDER / "temporal.sql", validation_from=validation, test_from=test)
    note = (
        "Split by the middle year of the three-year range of each patient's first operation: "
        f"training before {validation}, validation from {validation}, test from {test}."
    )
    if not fits_dpwm:
        note += " This dump cannot fill DPWM's periods (from 2019 and from 2021), so its latest ranges stand in."
    return count_step(db, "In the same period as the patient's first operation", "eligible", previous), note


def _latest_years(spec: CohortSpec, patients: dict[int, int]) -> tuple[int, int]:
    """The first years of validation and test that come closest to giving each its share of the patients."""
    years = sorted(patients, reverse=True)
    if len(years) < 3:
        raise PeriopError(
            f"{spec.name} is split by time, but its operations fall in only {len(years)} of the three periods needed. "
            "Use a dump with more patients."
        )
    shares = [count / sum(patients.values()) for count in accumulate(patients[year] for year in years)]
    test = min(range(len(years) - 2), key=lambda i: abs(shares[i] - HELD_OUT_SHARE))
    validation = min(range(test + 1, len(years) - 1), key=lambda i: abs(shares[i] - shares[test] - HELD_OUT_SHARE))
    return years[validation], years[test]


def create_splits(db: Connection, spec: CohortSpec, absent_labels: dict[str, str]) -> None:
    """Over `unsplit`, create `splits(sample_id, split)` and `main.folds`."""
    split = spec.settings.split
    columns = columns_of(db, "unsplit")
    strata = [name for name in split.stratify if name.removeprefix("label_") not in absent_labels]
    allowed = [
        name
        for name in columns
        if name.startswith("group_") or (name.startswith("label_") and columns[name] == "TINYINT")
    ]
    if unknown := [name for name in strata if name not in allowed]:
        raise PeriopError(
            f"{spec.name}: settings.split.stratify names {unknown[0]}. Choose from: {', '.join(allowed)}."
        )
    stratum = ", ".join(f"max({identifier(name)})::VARCHAR" for name in strata)
    unit = "subject_id" if split.unit == "patient" else "sample_id"
    db.execute(
        f"CREATE TABLE units AS SELECT {unit} AS unit, [{stratum}]::VARCHAR[] AS stratum, "
        f"list(sample_id) AS sample_ids FROM unsplit GROUP BY {unit}"
    )
    repeats = split.repeats if spec.role == "train" else 0
    run_sql(db, FOLDER / "stratified.sql", method=split.method, seed=split.seed, repeats=repeats, folds=split.folds)
