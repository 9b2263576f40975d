"""The real name that a mistyped one most likely stands for."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(word: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """In any letter case. `likeness` is from 0 to 1."""
    names = {name.lower(): name for name in known}
    return next((names[close] for close in get_close_matches(str(word).lower(), names, 1, likeness)), None)


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """A sentence and a space for an error's message, or nothing if no name is near."""
    return f"Did you mean {close}? " if (close := nearest(word, known)) else ""
