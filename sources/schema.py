"""The raw tables that periop reads from each source, as declared in `<source>/tables.yaml`."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from periop.files import read_yaml
from periop.sources.descriptor import describe

ColumnType = Literal["BIGINT", "DOUBLE", "TIMESTAMP", "VARCHAR"]


class Table(BaseModel):
    """The columns staged from one raw table, and what every real copy of it obeys."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: dict[str, ColumnType]
    required: bool = False
    optional: tuple[str, ...] = ()  # columns that a copy may lack. They are then blank, and the card says so
    widths: dict[str, int] = {}  # codes of so many digits, which get back the zeros that a tool has dropped
    filled: tuple[str, ...] = ()  # columns that are never blank
    unique: str | None = None  # a column that names each row
    codes: tuple[str, ...] = ()  # ICD codes, which lose their leading zeros when a tool takes them for numbers
    dates: tuple[str, ...] = ()  # times that are always a midnight
    flags: dict[str, tuple[str, str]] = {}  # yes-or-no columns, with the source's words for no and for yes
    patterns: dict[str, str] = {}  # a regular expression for each column that a cohort or label turns on
    varied: tuple[str, ...] = ()  # text that differs in most rows, so that a dictionary of it would only cost time
    grouped_by: str | None = None  # a filled id that queries pick a few values of: its rows are staged together


@cache
def tables(source: str) -> dict[str, Table]:
    declared = read_yaml(describe(source).folder / "tables.yaml")
    return {name: Table.model_validate(table) for name, table in declared.items()}
