"""Counting what a release's tables hold, for its card."""

from periop.cohorts.definition import CohortSpec
from periop.releases.manifest import DataProfile, LabelCount
from periop.warehouse import Connection, identifier

SPLIT_ORDER = "list_position(['train', 'validation', 'test', 'all'], split)"


def profile_of(db: Connection, spec: CohortSpec) -> DataProfile:
    def counts(query: str) -> dict[str, int]:
        return dict(db.execute(query).fetchall())

    by_split = f"FROM samples GROUP BY split ORDER BY {SPLIT_ORDER}"
    by_code = "SELECT code, count(*) AS n FROM visible_events GROUP BY code"
    [(rows, *filled)] = db.execute("SELECT count(*), count(COLUMNS(* EXCLUDE sample_id)) FROM features").fetchall()
    return DataProfile(
        samples=counts(f"SELECT split, count(*) {by_split}"),
        patients=counts(f"SELECT split, count(DISTINCT subject_id) {by_split}"),
        labels=_label_counts(db, spec, by_split),
        events=counts(f"SELECT split_part(code, '/', 1), sum(n) FROM ({by_code}) GROUP BY 1 ORDER BY 1"),
        codes=counts("SELECT split_part(code, '/', 1), count(*) FROM codes GROUP BY 1 ORDER BY 1"),
        actions=counts(
            "SELECT code, count(DISTINCT sample_id) FROM visible_events WHERE code LIKE 'action/%' "
            "GROUP BY 1 ORDER BY 2 DESC, 1"
        ),
        missing={name: rows - count for name, count in zip(db.table("features").columns[1:], filled, strict=True)},
    )


def _label_counts(db: Connection, spec: CohortSpec, by_split: str) -> list[LabelCount]:
    counts = []
    for name, label in spec.labels.items():
        if f"label_{name}" in db.table("samples").columns:
            column = identifier(f"label_{name}")
            events = f"count(*) FILTER ({column} = 1)" if label.kind == "binary" else "NULL"
            query = f"SELECT split, count({column}), count(*) - count({column}), {events} {by_split}"
            counts += [
                LabelCount(split=split, label=name, known=known, unknown=unknown, events=positive)
                for split, known, unknown, positive in db.execute(query).fetchall()
            ]
    return counts
