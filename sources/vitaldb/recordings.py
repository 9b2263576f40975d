"""One .vital recording as per-minute summaries of its numeric tracks and waveforms.

Minutes are cut on the records' own times. The vitaldb package's resampling is not used, as it looks ahead.
"""

import contextlib
import io
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from isal import igzip, isal_zlib
from vitaldb.utils import FMT_NAN, Track, VitalFile

from periop.errors import PeriopError
from periop.sources.concepts.dictionary import recorded_ranges
from periop.sources.readers.cells import arrow_schema
from periop.sources.schema import tables

WAVE, NUMBER = 1, 2
LAST_FLOAT_FORMAT = 2  # later formats are integers, which stand for offset + gain * value
NOT_MEASURED_ABOVE = 4e9
DECIMALS = 4  # most tracks are 32-bit floats, and the last digits of a sum depend on the processor


class KeptTracks(dict[str, Track]):
    """A name can be declared twice in one file, and the package would forget what it had read under the first."""

    def __init__(self) -> None:
        self.every: list[tuple[str, Track]] = []

    def __setitem__(self, name: str, track: Track) -> None:
        self.every.append((name, track))
        super().__setitem__(name, track)


def summarise_recording(file: Path, caseid: int) -> pa.Table:
    """Rows of `track_minutes`. The minute that ends at second 120 holds the samples from 60 up to but not at 120."""
    tracks, start = _load(file)
    columns: dict[str, list] = defaultdict(list)
    ranges = recorded_ranges("vitaldb")
    for name, same_name in sorted(tracks.items()):
        for minutes, values in _samples(same_name, start):
            for column, cells in _summarise(*_believed(minutes, values, ranges.get(name))).items():
                columns[column] += cells.tolist()
        columns["track"] += [name] * (len(columns["mean"]) - len(columns["track"]))
    columns["caseid"] = [caseid] * len(columns["track"])
    schema = arrow_schema(tables("vitaldb")["track_minutes"])
    return pa.table([columns[name] for name in schema.names], schema=schema)


def _load(file: Path) -> tuple[dict[str, list[Track]], float]:
    """The tracks by name, and the time at which the recording starts."""
    _require_whole(file)
    vital = VitalFile()
    vital.dtstart, vital.trks = 0, KeptTracks()
    # The constructor would hide a failure, which the package reports by printing it and returning False.
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        loaded = vital.load_vital(str(file.resolve()))
    if not loaded:
        cause = printed.getvalue().strip() or "it does not begin with VITA"
        raise PeriopError(f"{file}: not a readable .vital recording ({cause}). Download it again, or move it away.")
    tracks = defaultdict(list)
    for name, track in vital.trks.every:
        if track.recs and (track.type == NUMBER or (track.type == WAVE and track.srate > 0)):
            tracks[name].append(track)
    return tracks, vital.dtstart


def _require_whole(file: Path) -> None:
    """The package would return the first part of a truncated file as if it were all."""
    try:
        with igzip.open(file) as stream:
            while stream.read(1 << 22):
                pass
    except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise PeriopError(f"{file}: truncated or corrupt ({error}). Download it again, or move it away.") from error


def _samples(tracks: list[Track], start: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Samples and their minutes, in order of minute: all at once for numbers, a minute at a time for a waveform."""
    if all(track.type == NUMBER for track in tracks):
        minutes = (np.array([record["dt"] for track in tracks for record in track.recs]) - start) // 60
        values = np.concatenate([_measured(t, np.array([record["val"] for record in t.recs])) for t in tracks])
        order = np.argsort(minutes, kind="stable")
        yield minutes[order], values[order]
        return
    pieces: dict[int, dict[Track, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for track in tracks:
        for record in track.recs:
            for minute, piece in _split_by_minute(np.atleast_1d(record["val"]), record["dt"] - start, track.srate or 1):
                pieces[minute][track].append(piece)
    for minute, by_track in sorted(pieces.items()):
        values = np.concatenate([_measured(track, np.concatenate(arrays)) for track, arrays in by_track.items()])
        yield np.broadcast_to(minute, len(values)), values


def _split_by_minute(samples: np.ndarray, second: float, rate: float) -> Iterator[tuple[int, np.ndarray]]:
    minute, first = int(second // 60), 0
    while first < len(samples):
        # The margin keeps a sample that falls on the boundary out of the earlier minute when floats round.
        end = max(first, math.ceil(((minute + 1) * 60 - second) * rate - 1e-3))
        yield minute, samples[first:end]
        minute, first = minute + 1, end


def _measured(track: Track, stored: np.ndarray) -> np.ndarray:
    """Stored values in the track's unit, with NaN for a gap."""
    if track.fmt <= LAST_FLOAT_FORMAT:
        return stored.astype(np.float64)
    return np.where(stored == FMT_NAN[track.fmt], np.nan, track.offset + (track.gain or 1.0) * stored)


def _believed(
    minutes: np.ndarray, values: np.ndarray, plausible: tuple[float, float] | None
) -> tuple[np.ndarray, np.ndarray]:
    """Without gaps and artefacts. A minute of artefacts alone keeps its first, for the card to count as implausible."""
    measured = (np.abs(values) < NOT_MEASURED_ABOVE) & (minutes >= 0)
    minutes, values = minutes[measured], values[measured]
    low, high = plausible or (-np.inf, np.inf)
    kept = (low <= values) & (values <= high)
    if not kept.all():
        firsts = _firsts(minutes)
        kept[firsts] |= ~np.logical_or.reduceat(kept, firsts)
        return minutes[kept], values[kept]
    return minutes, values


def _firsts(minutes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.r_[True, minutes[1:] != minutes[:-1]])


def _summarise(minutes: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
    if not len(values):
        return {}
    firsts = _firsts(minutes)
    counts = np.diff(firsts, append=len(values))
    mean = np.add.reduceat(values, firsts) / counts
    variance = np.add.reduceat((values - np.repeat(mean, counts)) ** 2, firsts) / counts
    return {
        "minute_end": (minutes[firsts].astype(np.int64) + 1) * 60,
        "mean": mean.round(DECIMALS),
        "std": np.sqrt(variance).round(DECIMALS),
        "min": np.minimum.reduceat(values, firsts).round(DECIMALS),
        "max": np.maximum.reduceat(values, firsts).round(DECIMALS),
    }
