"""The dataset card: a release's README.md, written from its manifest alone."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

from periop.cohorts.summary import AttritionStep
from periop.releases.manifest import Manifest
from periop.releases.markdown import table, text

TEMPLATE = Path(__file__).with_name("card.md.jinja")
OVERVIEW = Path(__file__).with_name("overview.html.j2")


def write_card(manifest: Manifest, file: Path) -> None:
    file.write_text(rendered(TEMPLATE, **dict(manifest), manifest=manifest), encoding="utf-8", newline="\n")


def rendered(template: Path, /, **values: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _template(template).render(values)) + "\n"


def overview_html(manifest: Manifest) -> str:
    """The top of the card, for a notebook."""
    return _template(OVERVIEW).render(dict(manifest), manifest=manifest, labels=_label_cells(manifest))


@cache
def _template(file: Path) -> Template:
    is_html = ".html" in file.suffixes
    environment = Environment(trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, autoescape=is_html)
    environment.filters["text"] = text
    environment.globals |= {"table": table, "share": share, "attrition": attrition_table, "labels": label_table}
    return environment.from_string(file.read_text(encoding="utf-8"))


def attrition_table(steps: Iterable[AttritionStep]) -> str:
    return table(["Criterion", "Removed", "Samples left", "Patients left"], [dict(step).values() for step in steps])


def label_table(manifest: Manifest) -> str:
    return table(["Label", *manifest.splits], ([name, *cells] for name, cells in _label_cells(manifest).items()))


def _label_cells(manifest: Manifest) -> dict[str, list[str]]:
    """Per label and split: events among the samples whose label is known."""
    cells: dict[str, list[str]] = {name: [] for name in manifest.labels}
    for count in manifest.profile.labels:
        known = f"{count.known:,} known"
        if count.events is not None:
            known = f"{count.events:,} of {count.known:,} ({share(count.events, count.known)})"
        cells[count.label].append(known + (f", {count.unknown:,} unknown" if count.unknown else ""))
    return cells


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "n/a"
