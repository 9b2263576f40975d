"""Reading a copy of a table that lacks some of its optional columns."""

import pyarrow as pa

from periop.sources.readers.cells import arrow_schema
from periop.sources.schema import Table


def without(table: Table, absent: list[str]) -> Table:
    columns = {name: kind for name, kind in table.columns.items() if name not in absent}
    return table.model_copy(update={"columns": columns, "varied": tuple(n for n in table.varied if n in columns)})


def with_blanks(rows: pa.Table, table: Table) -> pa.Table:
    """Every declared column, blank where `rows` lacks it."""
    schema = arrow_schema(table)
    columns = [rows[each.name] if each.name in rows.column_names else pa.nulls(len(rows), each.type) for each in schema]
    return pa.table(columns, schema.names)
