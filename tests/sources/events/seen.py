"""What one sample sees of a few raw rows."""

from contextlib import contextmanager
from datetime import datetime, timedelta

import polars as pl

from periop.features.table import create_features
from periop.features.visibility import create_visible_events
from periop.sources.events import create_events, data_quality
from periop.sources.timing import Timing
from tests.raw import raw

EPOCH = datetime(2100, 1, 1)
STRICT = Timing()


class Patient:
    """Timeline 1 of a source."""

    def __init__(self, db, source):
        self.db, self.source = db, source

    def events(self, cut, prefix="", window=None, **declared):
        """The (code, value) pairs visible at `cut`, in order. It is a time, or an offset in the source's own unit."""
        if isinstance(cut, str):
            cut = datetime.fromisoformat(cut)
        elif cut is not None:
            cut = EPOCH + (timedelta(minutes=cut) if self.source == "eicu" else timedelta(seconds=cut))
        sample = {"sample_id": 1, "timeline_id": 1, "prediction_time": cut}
        sample |= {f"declared_{name}": value for name, value in declared.items()}
        self.db.register("samples", pl.DataFrame([sample], schema_overrides={"prediction_time": pl.Datetime}))
        create_visible_events(self.db, window or {})
        query = "SELECT code, value FROM visible_events WHERE starts_with(code, ?) ORDER BY time, code, value"
        return self.db.execute(query, [prefix]).fetchall()

    def codes(self, cut, prefix="", **options):
        return [code for code, _ in self.events(cut, prefix, **options)]

    def values(self, cut, prefix="", **options):
        return [value for _, value in self.events(cut, prefix, **options)]

    def features(self, cut, **declared):
        self.events(cut, **declared)
        create_features(self.db, self.source)
        return self.db.sql("FROM features").pl().row(0, named=True)

    def problems(self):
        return data_quality(self.db, self.source).rows()


@contextmanager
def patient(source, timing=STRICT, **tables):
    with raw(source, **tables) as db:
        db.execute("CREATE TABLE timelines AS SELECT 1::BIGINT AS timeline_id")
        create_events(db, source, timing)
        yield Patient(db, source)
