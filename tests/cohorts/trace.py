"""The rule of docs/labels.md, applied to one patient at a time. It shares no code with periop.

`traces/` reads each source's raw CSV files into a `Stay`, which says what shows each outcome.
"""

from dataclasses import dataclass
from datetime import datetime

from tests.cohorts.traces.records import DAY, HOUR, Stay, end_of_day

EVENT, CLEAR, UNDECIDED, NOT_AT_RISK = "event", "clear", "undecided", "not at risk"
NO_COMPLICATIONS = ("mortality", "readmission", "icu_admission", "icu_readmission", "icu_readmission_or_death")


@dataclass(frozen=True)
class Window:
    """What follows one prediction time. `untimed` says whether evidence with no time is read."""

    stay: Stay
    opens: datetime
    hours: int | None
    days: int | None
    untimed: bool

    @property
    def to_discharge(self):
        return not (self.hours or self.days)

    def end_from(self, start):
        if self.to_discharge:
            return self.stay.discharged
        if self.days and self.stay.has_dates:
            return end_of_day(start + self.days * DAY)
        end = start + (self.hours or 24 * self.days) * HOUR
        return end if self.stay.has_dates else min(end, self.stay.discharged)

    @property
    def closes(self):
        return min(self.end_from(self.opens), self.stay.died or datetime.max)

    @property
    def before_operation(self):
        return self.opens <= self.stay.preoperative_until

    @property
    def counts_from(self):
        return self.stay.gap[1] if self.before_operation else self.opens

    @property
    def sought_from(self):
        return min(self.stay.operated, self.opens) - 7 * DAY

    @property
    def is_all_gap(self):
        return self.in_gap(self.opens) and self.closes <= self.stay.gap[1]

    def in_gap(self, time):
        return self.before_operation and self.stay.gap[0] <= time < self.stay.gap[1]

    def counts(self, time):
        return self.opens < time <= self.closes and not self.in_gap(time)


def course(outcome, window):
    """What became of one outcome in the window, and whether it would have been seen."""
    stay, complication = window.stay, outcome not in NO_COMPLICATIONS
    outlives_stay = outcome in ("readmission", "mortality") and stay.has_dates and not window.to_discharge
    if (stay.died and stay.died <= window.opens) or (stay.discharged <= window.opens and not outlives_stay):
        return NOT_AT_RISK, False
    found = stay.find(outcome, window)
    seen = found.seen and not (complication and window.is_all_gap)
    signs = sorted(sign for sign in found.signs if sign.time >= window.sought_from)
    reached = max((sign.stage for sign in signs if sign.time <= window.opens), default=0)
    if found.ruled_out or reached >= found.last_stage:
        return NOT_AT_RISK, seen
    closes = found.closes or min(window.end_from(window.opens), stay.died + HOUR if stay.died else datetime.max)
    in_gap = []
    for sign in (sign for sign in signs if sign.time > window.opens and sign.stage > reached):
        if sign.earliest > closes:
            continue
        if complication and window.in_gap(sign.time):
            if outcome != "aki":
                return UNDECIDED, seen
            in_gap.append(sign)
        elif sign.earliest < window.opens or (sign.time > closes and not found.untimed):
            return UNDECIDED, seen
        else:
            return (UNDECIDED if found.doubtful else EVENT), seen
    if found.doubtful:
        return UNDECIDED, seen
    if found.untimed and not reached:
        return EVENT, seen
    return (UNDECIDED if in_gap and not found.seen else CLEAR), seen


def binary(outcomes, window):
    """The label of one outcome, or of any of several."""
    courses = [course(outcome, window) for outcome in outcomes]
    states = {state for state, _ in courses}
    if not any(seen and state != NOT_AT_RISK for state, seen in courses):
        return None
    return 1 if EVENT in states else None if UNDECIDED in states else 0


def days_of_stay(stay, predicted):
    days = stay.days_from(max(stay.operated, predicted))
    return days if predicted < stay.discharged and 0 <= days <= 3650 else None


def label(stay, predicted, outcomes, hours=None, days=None, *, all_before_operation):
    """One sample's label. `all_before_operation` is true of the cohort, and not only of this sample."""
    if outcomes == ["los_days"]:
        return days_of_stay(stay, predicted) if stay.left_alive else None
    if outcomes == ["long_stay"]:
        length = days_of_stay(stay, predicted)
        return None if length is None or (length <= 7 and not stay.left_alive) else int(length > 7)
    long_enough = not (hours or days) or (hours or 24 * days) >= 30 * 24
    return binary(outcomes, Window(stay, predicted, hours, days, all_before_operation and long_enough))
