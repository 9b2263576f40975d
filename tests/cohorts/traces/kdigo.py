"""KDIGO's stages, in exact fractions."""

from collections import defaultdict
from fractions import Fraction

from tests.cohorts.traces.records import DAY, HOUR, SECOND, Sign


def by_creatinine(results, stay):
    """A sign, of stage 0 if need be, for each result that has something to be compared with."""
    baseline = [value for time, value in sorted(results) if stay.operated - 365 * DAY <= time < stay.operated][-1:]
    signs = []
    for now, value in results:
        two_days, week = (
            [v for t, v in results if now - span <= t < now] + baseline * (stay.operated <= now <= stay.gap[1] + span)
            for span in (2 * DAY, 7 * DAY)
        )
        if week:
            ratio = value / min(week)
            risen = 2 * ratio >= 3 or any(value - v >= Fraction("0.3") for v in two_days)
            signs.append(Sign(now, 3 if ratio >= 3 or (risen and value >= 4) else 2 if ratio >= 2 else int(risen)))
    return signs


def by_urine(volumes, kg):
    """A sign for each time that ends 6, 12 or 24 fully charted hours of too little urine."""
    totals = defaultdict(Fraction)
    for time, ml in volumes:
        totals[time] += ml
    times, signs = sorted(totals), []

    def is_charted(index):
        """Less than nothing means that irrigant is still in the bladder."""
        return index and times[index] - times[index - 1] <= 4 * HOUR and totals[times[index]] >= 0

    for end, now in enumerate(times if kg else []):
        for stage, hours, limit in ((1, 6, "0.5"), (2, 12, "0.5"), (3, 24, "0.3"), (3, 12, None)):
            start = end
            while now - times[start] < hours * HOUR and is_charted(start):
                start -= 1
            span = Fraction((now - times[start]) // SECOND, 3600)
            ml = sum(totals[time] for time in times[start + 1 : end + 1])
            if span >= hours and (ml < Fraction(limit) * kg * span if limit else ml == 0):
                signs.append(Sign(now, stage))
    return signs
