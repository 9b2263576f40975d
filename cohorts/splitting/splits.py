"""Splits and folds, by patient unless a paper split by case. They depend on ids and a seed, never on row order."""

from pathlib import Path

from periop.cohorts.candidates import columns_of, count_step
from periop.cohorts.definition import CohortSpec
from periop.cohorts.summary import AttritionStep
from periop.errors import PeriopError
from periop.nearest import did_you_mean
from periop.sources.descriptor import describe
from periop.warehouse import Connection, count_rows, identifier, run_sql

FOLDER = Path(__file__).parent
DPWM_TEST_YEAR = 2021
HELD_OUT_SHARE = 0.15


def drop_later_periods(db: Connection, spec: CohortSpec, previous: AttritionStep) -> tuple[AttritionStep, str]:
    """Give `eligible` its temporal split. Returns who that dropped, and a note of the years."""
    if unknown := count_rows(db, "eligible WHERE year_shift IS NULL"):
        raise PeriopError(
            f"{spec.name} is split by time, but {describe(spec.source).years_from} gives no years for "
            f"{unknown:,} of its samples. Use the table as it was published."
        )
    run_sql(db, FOLDER / "years.sql")
    patients = dict(db.execute("SELECT first_year, count(DISTINCT subject_id) FROM years GROUP BY ALL").fetchall())
    has_late_years = count_rows(db, f"encounters WHERE anchored_in >= {DPWM_TEST_YEAR}") > 0
    anchored = {year for (year,) in db.execute("SELECT DISTINCT anchored_in FROM years").fetchall()}
    if len(patients) < 3:
        raise PeriopError(
            f"{spec.name} is split by time, but its operations fall in only {len(patients)} of the three periods "
            "needed. Use a dump with more patients."
        )
    fits_dpwm = has_late_years and sorted(patients)[1] < DPWM_TEST_YEAR <= max(patients)
    test = DPWM_TEST_YEAR if fits_dpwm else _latest_years(patients, anchored, max(patients) + 1, leaving=2)
    validation = _latest_years(patients, anchored, test, leaving=1)
    run_sql(db, FOLDER / "temporal.sql", validation_from=validation, test_from=test)
    note = (
        "Split by the middle year of the three-year range of each patient's first operation: "
        f"training before {validation}, validation from {validation}, test from {test}."
    )
    if not fits_dpwm:
        note += " This dump cannot fill DPWM's test period, from 2021, so its latest ranges stand in."
    return count_step(db, "In the same period as the patient's first operation", "eligible", previous), note


def _latest_years(patients: dict[int, int], anchored: set[int], end: int, leaving: int) -> int:
    """The first year of a period that runs up to `end`, and leaves years for so many earlier periods.

    It comes closest to its share of the patients. But a period with no anchor year in it would hold only patients
    who came back years after their first visit, so each period gets one if the dump has enough of them.
    """
    years = sorted(year for year in patients if year < end)

    def rank(start: int) -> tuple[bool, float]:
        held = [year for year in years if year >= start]
        is_usual = bool(anchored & {*held}) and len(anchored & {*years} - {*held}) >= leaving
        return not is_usual, abs(sum(patients[year] for year in held) / sum(patients.values()) - HELD_OUT_SHARE)

    return min(years[leaving:], key=rank)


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
        remedy = f"{did_you_mean(unknown[0], allowed)}Choose from: {', '.join(allowed)}"
        raise PeriopError(f"{spec.name}: settings.split.stratify names {unknown[0]}. {remedy}.")
    stratum = ", ".join(f"max({identifier(name)})::VARCHAR" for name in strata)
    unit = "subject_id" if split.unit == "patient" else "sample_id"
    db.execute(
        f"CREATE TABLE units AS SELECT {unit} AS unit, [{stratum}]::VARCHAR[] AS stratum, "
        f"list(sample_id) AS sample_ids FROM unsplit GROUP BY {unit}"
    )
    repeats = split.repeats if spec.role == "train" else 0
    run_sql(db, FOLDER / "stratified.sql", method=split.method, seed=split.seed, repeats=repeats, folds=split.folds)
