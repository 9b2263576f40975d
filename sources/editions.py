"""Which published version of its source a dump is, by the row counts and hashes in `<source>/editions.yaml`."""

from functools import cache
from math import log1p

from pydantic import BaseModel

from periop.files import read_yaml
from periop.sources.descriptor import describe
from periop.sources.readers.receipts import Contents


class Edition(BaseModel, frozen=True, extra="forbid"):
    rows: dict[str, int]
    """By table. One whose count is not known is left out."""
    sha256: dict[str, str] = {}
    """By file name."""


class Publication(BaseModel, frozen=True, extra="forbid"):
    editions: dict[str, Edition] = {}
    other_tables: tuple[str, ...] = ()
    """Published tables that periop does not read, though they are named like one that it does."""


@cache
def publication(source: str) -> Publication:
    file = describe(source).folder / "editions.yaml"
    return Publication(**read_yaml(file)) if file.exists() else Publication()


def compare_with_published(source: str, names: dict[str, str], contents: dict[str, Contents]) -> tuple[str, list[str]]:
    """A sentence on which version the dump is, and one for each file that differs from it."""
    editions = publication(source).editions
    if not editions:
        return "", []
    rows = {table: found.rows + len(found.bad_rows) for table, found in contents.items()}

    def distance(name: str) -> float:
        published = editions[name].rows
        return sum(abs(log1p(rows[table]) - log1p(published[table])) for table in rows.keys() & published.keys())

    nearest = min(editions, key=distance)
    edition, title = editions[nearest], f"{describe(source).title} {nearest}"
    compared = [table for table in rows if table in edition.rows]
    unlike = [table for table in compared if rows[table] != edition.rows[table]]
    notes = [f"{names[table]} has {rows[table]:,} rows, where {title} has {edition.rows[table]:,}." for table in unlike]
    notes += [
        f"{names[table]} is not byte for byte the file of {title}: it has been edited, or saved again."
        for table, found in contents.items()
        if table not in unlike and edition.sha256.get(names[table], found.sha256) != found.sha256
    ]
    tally = f"(tables with the published number of rows: {len(compared) - len(unlike)} of {len(compared)})"
    if 2 * len(unlike) >= len(compared):
        return f"The dump is no published version that periop knows. The nearest is {title} {tally}.", notes
    return f"The dump is {title}{', with differences' * bool(notes)} {tally}.", notes
