"""Adding the columns that a spec gives as SQL expressions to the rows of its SQL file."""

import duckdb

from periop.cohorts.definition import CohortSpec
from periop.errors import PeriopError
from periop.warehouse import Connection, identifier


def add_columns(db: Connection, spec: CohortSpec) -> None:
    """Change `candidates`. An expression sees its row as `candidate`: the SQL file's columns, then the encounter's."""
    given = db.table("candidates").columns
    if not spec.columns or "encounter_id" not in given:  # its absence is reported with the other missing columns
        return
    facts = ", ".join(f"encounters.{name}" for name in db.table("encounters").columns if name not in given)
    db.execute(f"""
        CREATE TABLE candidate AS SELECT candidates.*, {facts} FROM candidates LEFT JOIN encounters USING (encounter_id)
    """)
    added = {name: sql for name, sql in spec.columns.items() if sql}
    for name, sql in added.items():
        try:
            duckdb.SQLExpression(sql)  # refuses all but one expression
            db.execute(
                "CREATE OR REPLACE TABLE candidate AS "
                f"SELECT COLUMNS(lambda c: c <> '{name}'), (\n{sql}\n) AS {name} FROM candidate"
            )
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
            cause = str(error).partition("\n\nLINE ")[0]  # a line of the statement above, which the user never wrote
            raise PeriopError(f"{spec.origin(name)}: the SQL of {name} does not run. DuckDB says:\n{cause}") from None
    kept = ", ".join(map(identifier, [*(name for name in given if name not in spec.columns), *added]))
    db.execute(f"CREATE OR REPLACE TABLE candidates AS SELECT {kept} FROM candidate; DROP TABLE candidate")
