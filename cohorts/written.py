"""A spec as it is written, where a criterion, label or group may bring a line of SQL for its own column."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from periop.cohorts.definition import CohortSpec, Frozen, Label, Name, Text
from periop.cohorts.variants import giver
from periop.sources.spec_file import SpecError, SpecFile


class Criterion(Frozen):
    description: Text
    sql: Text | None = None


class WrittenLabel(Label):
    sql: Text | None = Field(default=None, exclude=True)
    onset: Text | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.outcomes and (self.sql or self.onset):
            raise SpecError(("sql" if self.sql else "onset",), "a built-in outcome takes no SQL. Keep one of the two")
        return self


def _described(given: Any) -> Any:
    return given if isinstance(given, dict) else {"description": given}


WrittenCriterion = Annotated[Criterion, BeforeValidator(_described)]


class WrittenSpec(CohortSpec):
    criteria: dict[Name, WrittenCriterion] = Field(default={})  # type: ignore[assignment]
    labels: dict[Name, WrittenLabel] = Field(min_length=1)  # type: ignore[assignment]
    groups: dict[Name, Text] = Field(default={})

    def as_spec(self, files: list[SpecFile]) -> CohortSpec:
        """With its SQL gathered into `columns`. `files` is its lineage."""
        wanted = [(f"keep_{name}", each.sql, ("criteria", name, "sql")) for name, each in self.criteria.items()]
        for name, label in self.labels.items():
            if not label.outcomes:
                wanted += [(f"label_{name}", label.sql, ("labels", name, "sql"))]
                wanted += [(f"onset_{name}", label.onset, ("labels", name, "onset"))]
        wanted += [(f"group_{name}", sql, ("groups", name, "")) for name, sql in self.groups.items()]
        columns: dict[str, str | None] = dict.fromkeys(self._left_out(files[0]))
        places = {}
        for column, sql, place in wanted:
            file = giver(files, *place) if sql and place[-1] else giver(files, *place[:-1])
            if sql:
                columns.pop(column, None)
                columns[column] = sql
            if sql or file.path != giver(files, "sql").path:
                places[column] = file.where(place)
        fields = {name: getattr(self, name) for name in CohortSpec.model_fields}
        fields["criteria"] = {name: each.description for name, each in self.criteria.items()}
        fields["labels"] = {name: label.model_dump() for name, label in self.labels.items()}
        return CohortSpec.model_validate(fields | {"columns": columns, "places": places})

    def _left_out(self, first: SpecFile) -> list[str]:
        """The columns that the first of the lineage took from its SQL file, and this spec does not."""
        columns = [f"keep_{name}" for name in first.content.get("criteria", ()) if name not in self.criteria]
        for name, old in first.content["labels"].items():
            new = self.labels.get(name)
            if not old.keys() & {"outcome", "any_of", "sql"} and (not new or new.outcomes or new.sql):
                columns += [f"label_{name}", f"onset_{name}"]
        return columns
