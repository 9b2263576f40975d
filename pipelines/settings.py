"""A `Run` as a Dagster resource: what a user edits in the Launchpad."""

import os
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import dagster as dg

from periop.pipelines.run import Run
from periop.pipelines.shortcuts import SHORTCUTS

Settings = dg.ResourceParam[Run]  # an asset's parameter `settings`


def as_resource(defaults: Run) -> dg.ResourceDefinition:
    """Dagster makes a new `Run` for each of its runs, which looks at the dumps again."""
    values = defaults.relative_to(Path.cwd()).model_dump(mode="json")
    schema = {
        name: dg.Field(dg.StringSource, values["sources"].pop(name, ""), description=f"Folder of the {title} dump.")
        for name, title in SHORTCUTS.items()
    }
    for name, field in Run.model_fields.items():
        kind: Any = {"sources": dg.Map(str, dg.StringSource), "trials": dg.Noneable(int)}.get(name, dg.StringSource)
        if field.annotation == list[str]:
            kind = [str]
        if field.annotation is bool:
            kind = bool
        if get_origin(field.annotation) is Literal:
            kind = dg.Enum(name, [dg.EnumValue(choice) for choice in get_args(field.annotation)])
        default = values[name] or "" if kind is dg.StringSource else values[name]
        schema[name] = dg.Field(kind, default, description=field.description)

    def launched(context: dg.InitResourceContext) -> Run:
        run = Run(**{name: value for name, value in context.resource_config.items() if value != ""})
        return run.relative_to(Path(os.environ.get("PERIOP_START_FOLDER", "")))  # `periop ui` runs in another folder

    return dg.ResourceDefinition(launched, schema, description=Run.__doc__)
