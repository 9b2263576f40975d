"""MIMIC-IV's episodes of invasive ventilation."""

import re
from collections import defaultdict
from datetime import datetime

from tests.cohorts.traces.records import HOUR, ITEMS, when

MASK = re.compile("Bipap mask|CPAP mask|NIV")
SHARED_WITH_MASKS = ("CPAP", "CPAP/PSV", "SPONT", "Standby")


def charted_evidence(rows):
    """Each time that shows a tube or a ventilator, and whether it is the tube alone."""
    by_time = defaultdict(list)
    for row in rows:
        by_time[when(row["charttime"])].append((row["itemid"], row["value"]))
    for time, entries in by_time.items():
        tube = any(
            value == "Endotracheal tube" or (item in ITEMS["tube"] and value != "Not applicable")
            for item, value in entries
        )
        settings = not any(MASK.match(value) for _, value in entries) and any(
            (item in ITEMS["set_tidal_volume"] and float(value) > 0)
            or (item in ITEMS["ventilator_mode"] and value not in SHARED_WITH_MASKS)
            for item, value in entries
        )
        if tube or settings:
            yield time, time, not settings


def episodes(patient):
    evidence = list(charted_evidence(patient.rows["chartevents"]))
    evidence += [(start, start, False) for start, _ in patient.bedside("intubation")]
    extubations, procedures = [start for start, _ in patient.bedside("extubation")], []
    for start, end in patient.bedside("ventilation"):
        last = max((time for time in extubations + [time for time, *_ in evidence] if start < time < end), default=None)
        procedures.append((start, last if last in extubations else end))
    stops = [end for _, end in procedures] + extubations
    stops = [stop for stop in stops if not any(start <= stop + HOUR < end for start, end in procedures)]
    found, last_seen = [], datetime.min
    for start, end, tube_alone in sorted(evidence + [(start, end, False) for start, end in procedures]):
        stopped = [stop for stop in stops if found and found[-1][0] <= stop < start]
        if start - last_seen > 14 * HOUR or (not tube_alone and any(stop < start - HOUR for stop in stopped)):
            found.append((start, end))
        elif not (tube_alone and any(stop in extubations for stop in stopped)):
            found[-1] = found[-1][0], max(found[-1][1], end)
        last_seen = max(last_seen, end)
    return found


def intubations(found, operation_days):
    starts = [start for start, _ in found]
    own = {next((start for start in starts if day <= start < day + 36 * HOUR), None) for day in operation_days}
    return [start for start in starts if start not in own]


def prolonged(found):
    """The 48th hour of each episode that passes it, and its end, which shows one that passed it long before."""
    return [time for start, end in found if end - start > 48 * HOUR for time in (start + 48 * HOUR, end)]
