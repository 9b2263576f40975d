"""Chronic conditions and the event codes that show them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from periop.files import read_yaml
from periop.sources.descriptor import Entry, describe


class Condition(Entry):
    name: str
    charlson: int = 0
    risk: int = 1
    replaced_by: str | None = None  # the severe form, beside which this one scores nothing
    icd9: str
    icd10: str

    def prefixes(self, source: str) -> list[str]:
        """An event shows the condition if its code starts with one of these. None: the source cannot tell."""
        described = describe(source)
        own = described.conditions.get(self.name, ())
        if described.icd_conditions == "none" or (described.icd_conditions == "listed" and not own):
            return [*own]
        icd9 = (f"diagnosis/icd9/{code}" for code in expand(self.icd9))
        return [*own, *icd9, *(f"diagnosis/icd10/{code}" for code in expand(self.icd10))]


@cache
def conditions() -> tuple[Condition, ...]:
    listed = read_yaml(Path(__file__).with_suffix(".yaml"))
    return tuple(Condition(name=name, **fields) for name, fields in listed.items())


def expand(ranges: str) -> Iterator[str]:
    """`C77-C80 042` gives C77, C78, C79, C80 and 042. Counting, unlike comparing text, leaves out C7A."""
    for code in ranges.split():
        if ends := re.fullmatch(r"([A-Z]?)(\d+)-[A-Z]?(\d+)", code):
            letter, first, last = ends.groups()
            yield from (f"{letter}{number:0{len(first)}}" for number in range(int(first), int(last) + 1))
        else:
            yield code
