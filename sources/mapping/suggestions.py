"""Guessing what a user's names mean. A guess is only ever shown or drafted, never applied."""

import json
import re
from difflib import get_close_matches
from functools import cache

from periop.sources.mapping import vocabulary
from periop.sources.mapping.placing import Placement
from periop.sources.mapping.vocabulary import snake_case


def suggestion(placement: Placement, tests: dict[str, str | None]) -> str | None:
    """For the right-hand side of its line in source.yaml. `tests` has the meaning of each test's name."""
    kind, title = placement.kind, placement.about or placement.name
    if kind == "units":
        concept = vocabulary.concept_and_unit(str(tests[title]))[0]
        return f"one of {', '.join(vocabulary.conversions(concept))}"
    if kind in vocabulary.SPELLED:
        return f"one of {', '.join(sorted(vocabulary.choices(kind)))}"
    if kind == "tests" and (concept_named := usual_test(title)) in vocabulary.choices(kind):
        return concept_named
    plain = snake_case(title)
    known = vocabulary.choices(kind) - {vocabulary.IGNORE}
    words = [plain, *(word for word in plain.split("_") if len(word) > 5)]
    return next((close for word in words for close in get_close_matches(word, known, 1, 0.8)), None)


def usual_test(name: str) -> str | None:
    """The concept or condition that commonly goes by this name, with or without "preop" and a unit."""
    words = [word for word in snake_case(name).split("_") if word not in ("pre", "op", "preop", "serum")]
    if "urine" in words:
        return _test_names().get(f"urine_{usual_test('_'.join(word for word in words if word != 'urine'))}")
    return next(filter(None, (_test_names().get("_".join(words[:end])) for end in range(len(words), 0, -1))), None)


def usual_column(role: str, header: list[str]) -> str | None:
    usual = [role, *vocabulary.listed("columns").get(role, "").split()]
    plain = {snake_case(name).replace("_", ""): name for name in header}
    return next(filter(None, (plain.get(name.replace("_", "")) for name in usual)), None)


def quoted(text: str) -> str:
    """As a YAML key or value. JSON's strings are YAML's too."""
    return text if re.fullmatch(r"\w([\w ./%^()+-]*[\w)%])?", text) else json.dumps(text, ensure_ascii=False)


@cache
def _test_names() -> dict[str, str]:
    short = {name: meant for meant, names in vocabulary.listed("tests").items() for name in (meant, *names.split())}
    return short | {name: name for name in vocabulary.concept_units()}
