"""What could be done between a decision time and the operation, written as `start/beta_blocker+delay/24`."""

import re
from dataclasses import dataclass
from typing import Self

from periop.errors import PeriopError

NOTHING = "none"
PLUS = re.compile(r"(?<!delay/)\+")  # between the parts of a plan, and not the sign of a delay
DELAY = re.compile(r"delay/([+-]?\d+(?:\.\d+)?)")
COMMONEST_ACTIONS = 12  # tried when no plan is named


@dataclass(frozen=True)
class Plan:
    actions: tuple[str, ...] = ()  # action codes without `action/`
    delay_hours: float = 0.0  # negative brings the operation forward

    @classmethod
    def parse(cls, text: str, known_actions: list[str]) -> Self:
        parts = {part.strip() for part in PLUS.split(text)} - {NOTHING}
        delays = {part: float(match[1]) for part in parts if (match := DELAY.fullmatch(part))}
        if unknown := sorted(parts - {*delays, *known_actions}):
            raise PeriopError(
                f"The plan {text!r} names {unknown[0]!r}, which the model has not seen often enough to simulate. "
                f"Join any of these with +: {', '.join(sorted(known_actions))}, delay/HOURS."
            )
        if len(delays) > 1:
            raise PeriopError(f"The plan {text!r} has two delays. Give one.")
        return cls(tuple(sorted(parts - {*delays})), sum(delays.values()))

    @property
    def name(self) -> str:
        return "+".join([*self.actions, *[f"delay/{self.delay_hours:g}"] * bool(self.delay_hours)]) or NOTHING

    @property
    def effort(self) -> float:
        """One for each action, and one for each day that the operation moves."""
        return len(self.actions) + abs(self.delay_hours) / 24


def single_actions(known_actions: list[str]) -> list[Plan]:
    return [Plan((action,)) for action in known_actions[:COMMONEST_ACTIONS]]
