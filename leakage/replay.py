"""Running a cohort's SQL and labels again, on each candidate's records as they stood at its prediction time.

The moment itself is included, as a prediction made at a discharge knows of that discharge. So are the declared
exceptions: the encounter itself, and its operation from the start of that day, or all along if it was planned.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from periop.cohorts.build import workspace
from periop.cohorts.candidates import create_candidates, create_timed_candidates
from periop.cohorts.outcomes.labels import create_labelled
from periop.cohorts.samples import create_eligible
from periop.cohorts.spec import CohortSpec
from periop.leakage.blinding import EVERYTHING, NOTHING, create_blind_tables, open_room
from periop.leakage.result import SQL
from periop.leakage.rules import Allowance, availability
from periop.reads import files_read
from periop.sources.staging import Staged
from periop.warehouse import Connection, count_rows, literal, run_sql

ID_SHIFT = 10**12


class Replay(NamedTuple):
    """What the SQL takes from outside the records, where nothing can be hidden."""

    files: set[Path]
    uses_ids: bool


@contextmanager
def replayed(db: Connection, spec: CohortSpec, staged: Staged) -> Iterator[Replay]:
    """Over `samples` and `considered`, create `compared`, `passed_over` and `rebuild.hidden.events_found`."""
    allowed: list[Allowance] = [*spec.declared, "own_encounter", "known_operation"]
    if spec.planned:
        allowed.append("planned_operation")
    with open_room(db, staged) as room:
        run_sql(db, SQL / "cohort" / "trials.sql")
        _create_cuts(room, spec, "true")
        create_blind_tables(room, spec.source, allowed, [EVERYTHING, NOTHING], two_futures=True)
        with workspace(room, spec):
            files = _run_candidates(room, spec)
            _find_events(room, spec, staged)
        run_sql(db, SQL / "cohort" / "compared.sql")
        is_same = "is_found AND (again.criteria, again.labels) IS NOT DISTINCT FROM (criteria, labels)"
        if uses_ids := bool(count_rows(db, f"compared WHERE future = 'real' AND NOT ({is_same})")):
            _replay_under_real_ids(room, spec)
            run_sql(db, SQL / "cohort" / "compared.sql")
        yield Replay(files - {file.resolve() for file in staged.files.values()}, uses_ids)


def _replay_under_real_ids(room: Connection, spec: CohortSpec) -> None:
    """For SQL that lists ids, or draws on them. A patient can then be in only one trial at a time."""
    room.execute("DELETE FROM hidden.replayed")
    for (copy,) in room.execute("SELECT DISTINCT copy FROM hidden.trials WHERE future <> 'real'").fetchall():
        _create_cuts(room, spec, f"copy = {copy} AND future <> 'real'", shift=0)
        with workspace(room, spec):
            _run_candidates(room, spec)


def _create_cuts(room: Connection, spec: CohortSpec, trials: str, shift: int = ID_SHIFT) -> None:
    """The clones behind the room's tables: each trial's timeline, and those of its stay that have begun."""
    rules = availability(spec.source)
    room.execute(f"""
        CREATE OR REPLACE TABLE hidden.cuts AS
        SELECT
            timeline_id AS _timeline, timeline_id AS _root, trial_id AS _sample, copy * {shift} AS _shift,
            if(future = 'real', {literal(NOTHING)}, {literal(EVERYTHING)}) AS _hides, future = 'late' AS _is_late,
            {rules.on_clock("(as_of + INTERVAL 1 MICROSECOND)")} AS _cut,
            if(future = 'earlier', NULL, encounter_id) AS _encounter, own_operation AS _operated_at
        FROM hidden.trials
        WHERE {trials}
    """)
    if rules.same_stay:
        room.execute(f"""
            INSERT INTO hidden.cuts
            SELECT cuts.* REPLACE (other AS _timeline, _cut - begins AS _cut)
            FROM hidden.cuts JOIN ({rules.same_stay}) ON own = _root WHERE begins < _cut
        """)


def _run_candidates(room: Connection, spec: CohortSpec) -> set[Path]:
    with files_read(room) as files:
        create_candidates(room, spec)
    create_timed_candidates(room, spec)
    run_sql(room, SQL / "cohort" / "replayed.sql")
    return files


def _find_events(room: Connection, spec: CohortSpec, staged: Staged) -> None:
    """The built-in labels for which an event is found, whether or not the label would be known."""
    room.execute("CREATE TABLE hidden.events_found (sample_id BIGINT, label VARCHAR)")
    labels = {name: label for name, label in spec.labels.items() if label.outcomes and label.kind == "binary"}
    if not labels:
        return
    _create_cuts(room, spec, "is_sample AND future = 'soon'")
    room.execute("""
        CREATE TABLE chosen AS
        SELECT
            trial_id AS sample_id, encounter_id + _shift AS encounter_id, prediction_time, own_operation AS operated_at
        FROM hidden.trials JOIN hidden.cuts ON _sample = trial_id AND _timeline = _root
    """)
    built_in = spec.model_copy(update={"labels": labels})
    create_eligible(room, built_in)
    create_labelled(room, built_in, staged.absent)
    room.execute("""
        INSERT INTO hidden.events_found
        SELECT trials.sample_id, label FROM parts JOIN hidden.trials ON trial_id = parts.sample_id
        WHERE is_own AND state = 'event'
    """)
