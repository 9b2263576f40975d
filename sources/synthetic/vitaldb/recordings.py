"""A short recording per case: two readings every ten minutes, and one second of a waveform."""

from pathlib import Path

import numpy as np
import polars as pl

from periop.sources.synthetic.vitaldb.vital_file import Track, encode

INTERVAL_SECONDS = 600
WAVE_RATE = 100
# unit, typical value, change per unit of roughness, noise
MONITORS = {
    "Solar8000/HR": ("/min", 72, 8, 4),
    "Solar8000/ART_MBP": ("mmHg", 82, -8, 5),
    "Solar8000/PLETH_SPO2": ("%", 97, -0.5, 0.6),
}


def write_recordings(folder: Path, cases: pl.DataFrame, seed: int) -> None:
    """Readings go on after the end of surgery, and the last pair straddles it."""
    folder.mkdir(parents=True, exist_ok=True)
    for caseid, opend, caseend, rough in cases.select("caseid", "opend", "caseend", "site_shift").rows():
        generator = np.random.default_rng([seed, caseid])
        starts = np.append(np.arange(10, opend - 60, INTERVAL_SECONDS), [opend - 10, caseend - 40])
        seconds = np.add.outer(starts, [0, 20]).ravel()
        tracks = [
            Track(name, unit, seconds, generator.normal(typical + slope * rough, noise, len(seconds)).round())
            for name, (unit, typical, slope, noise) in MONITORS.items()
        ]
        pulse = 40 + generator.normal(12 - 2 * rough, 1) * np.sin(np.linspace(0, 2 * np.pi, WAVE_RATE))
        tracks.append(Track("SNUADC/PLETH", "", starts[1:2], pulse.round(1)[None], WAVE_RATE))
        (folder / f"{caseid:04d}.vital").write_bytes(encode(tracks, caseend))
