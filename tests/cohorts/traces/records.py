"""Raw rows, times, and what a source tells the rule."""

import csv
import gzip
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import yaml

SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)
ORIGIN = datetime(2100, 1, 1)
ROOT = Path(__file__).parents[3]
CODES = yaml.safe_load((ROOT / "cohorts/outcomes/codes.yaml").read_text())
LOOKUPS = {
    name: lookup["rows"]
    for source in ("mimic", "eicu")
    for name, lookup in yaml.safe_load((ROOT / "sources" / source / "lookups.yaml").read_text()).items()
}
ITEMS = {name: set(map(str, ids)) for name, ids in LOOKUPS["label_items"].items()}


def read(file, key, keep=lambda row: True):
    """A file's rows as text, by `key`."""
    rows = defaultdict(list)
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig", newline="") as stream:
        for row in filter(keep, csv.DictReader(stream)):
            rows[row[key]].append(row)
    return rows


def when(text):
    return datetime.fromisoformat(text) if text else None


def midnight(time):
    return datetime(time.year, time.month, time.day)


def end_of_day(time):
    return midnight(time) + DAY - SECOND


class Sign(NamedTuple):
    time: datetime
    stage: int = 1
    dated: bool = False

    @property
    def earliest(self):
        return midnight(self.time) if self.dated else self.time


def dated(day, stage=1):
    return Sign(end_of_day(day), stage, dated=True)


@dataclass
class Found:
    """What shows one outcome. `untimed` is an event with no time, and `doubtful` one that may be the reason."""

    signs: list = field(default_factory=list)
    seen: bool = True
    ruled_out: bool = False
    untimed: bool = False
    doubtful: bool = False
    last_stage: int = 1
    closes: datetime | None = None


class Stay:
    """An operation in its hospital stay. Each source adds `find(outcome, window)`, which gives a `Found`."""

    has_dates = False
    operated: datetime
    preoperative_until: datetime
    gap: tuple[datetime, datetime]
    discharged: datetime
    died: datetime | None = None
    left_alive: bool

    def days_from(self, start):
        return (self.discharged.date() - start.date()).days


def merged(spans):
    """ICU stays under 4 hours apart are one."""
    stays = []
    for entered, left in sorted(spans):
        if stays and entered - stays[-1][1] < 4 * HOUR:
            stays[-1] = stays[-1][0], max(left, stays[-1][1])
        else:
            stays.append((entered, left))
    return stays


def icu_admission(stays, predicted):
    signs = [Sign(entered) for entered, _ in stays if entered > predicted]
    return Found(signs, ruled_out=any(entered <= predicted < left for entered, left in stays))
