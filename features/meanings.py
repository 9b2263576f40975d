"""What each column of the feature table means, in words. meanings.yaml has the wording."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from periop.features.conditions import conditions
from periop.features.table_columns import ACTIONS, SUMMARIES, flags, listed
from periop.files import read_yaml
from periop.sources.concepts.dictionary import Concept, concepts, medications
from periop.sources.descriptor import source_folders


class Meaning(NamedTuple):
    text: str
    unit: str | None = None
    made_from: tuple[str, ...] = ()  # event codes, their prefixes, or other features


def meanings(source: str, own_concepts: Iterable[Concept] = ()) -> dict[str, Meaning]:
    """Of every feature that periop can make. A release has some of them, and can outlive its source's package."""
    words, found = _wording(), {}
    for concept in (*concepts(), *own_concepts):
        for statistic in SUMMARIES:
            text, *unit = words["statistics"][statistic]
            meaning = Meaning(f"{title(concept.name)}: {text}", next(iter(unit), concept.unit), (concept.code,))
            found[f"{concept.name}_{statistic}"] = meaning
    prefixes = flags(source) if source in source_folders() else {}
    for kind, names in {"has": [c.name for c in conditions()], "on": medications().classes, "had": ACTIONS}.items():
        for name in names:
            codes = dict.fromkeys(re.sub(r"(/icd\d+/).*", r"\1", code) for code in prefixes.get(f"{kind}_{name}", ()))
            found[f"{kind}_{name}"] = Meaning(f"{title(name)}: {words['flags'][kind]}", "0 or 1", tuple(codes))
    for name, entry in (listed("categories") | listed("derived")).items():
        text, *unit = words["listed"][name]
        found[name] = Meaning(text, next(iter(unit), None), entry.codes + entry.inputs)
    return found


def title(name: str) -> str:
    """The name of a concept, condition or medication class, with any abbreviation written out."""
    return _wording()["titles"].get(name) or name.replace("_", " ").capitalize()


@cache
def _wording() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_suffix(".yaml"))
