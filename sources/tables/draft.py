"""A first source.yaml for a folder of plain tables, from the names of its files and columns."""

import re
from collections.abc import Iterator
from pathlib import Path

from periop.sources.mapping import vocabulary
from periop.sources.mapping.given import GIVEN
from periop.sources.mapping.suggestions import quoted, usual_column, usual_test
from periop.sources.tables.extract import header_of, table_files

TO_FILL = "FILL_IN"


def draft_tables(folder: Path) -> Iterator[str]:
    usual = [name for role, names in vocabulary.listed("columns").items() for name in (role, *names.split())]
    # With no familiar name in it, a header comes back unsplit.
    headers = {
        path: [name for cell in header_of(path, usual) for name in re.split("[;\t|]", cell)]
        for path in table_files(folder)
    }
    for table, words in vocabulary.listed("files").items():
        named = [path for path in headers if any(word in path.name.lower() for word in words.split())]
        alike = [path for path in headers if len(_columns(table, headers[path])) >= len(GIVEN[table].required)]
        if found := sorted(named, key=lambda path: -len(_columns(table, headers[path]))) or alike:
            yield from _table(table, found[0].name, headers.pop(found[0]))
        elif table == "operations" and headers:
            widest = max(headers, key=lambda path: len(headers[path]))
            yield from _table(table, widest.name, headers.pop(widest))
    for path, header in headers.items():
        yield f"# {quoted(path.name)} is not read. It has: {', '.join(map(quoted, header))}"


def _columns(table: str, header: list[str]) -> dict[str, str]:
    return {role: own for role in GIVEN[table].columns if (own := usual_column(role, header))}


def _table(table: str, file: str, header: list[str]) -> Iterator[str]:
    columns = dict.fromkeys(GIVEN[table].required, TO_FILL) | _columns(table, header)
    yield f"{table}:"
    yield f"  file: {quoted(file)}"
    if renamed := {role: own for role, own in columns.items() if role != own}:
        yield "  columns:"
        yield from (f"    {role}: {quoted(own)}" for role, own in renamed.items())
    if unread := [name for name in header if name not in columns.values()]:
        yield f"  # Not read: {', '.join(map(quoted, unread))}"
        if spare := [role for role in GIVEN[table].optional if role not in columns]:
            yield f"  # periop could also use: {', '.join(spare)}"
    if table == "operations" and (findings := {name: meant for name in unread if (meant := usual_test(name))}):
        yield "  # findings:  # only what was known before the operation"
        for name, meant in findings.items():
            yield f"  #   {quoted(name)}: {meant}{' in UNIT' * (meant in vocabulary.concept_units())}"
