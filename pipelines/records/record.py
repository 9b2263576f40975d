"""A run's record: what was asked, with what, and what came out. It has paths, hashes and scores, and no patient row."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from periop.errors import PeriopError
from periop.releases.layout import records_folder


class RecordPart(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class RecordedRelease(RecordPart):
    version: str
    source: str
    synthetic: bool
    split_seed: int
    inputs: dict[str, str]  # hashes
    spec: dict[str, JsonValue] | None = None  # only of one that was made in Python, and so is in no file


class RecordedTraining(RecordPart):
    cohort: str
    tested_on: str | None
    model: str
    options: dict[str, JsonValue]  # the other fields of its `Job`
    inputs: dict[str, str] = {}  # the hashes of an own model's file, its neighbours and its `files`
    seeds: list[int] = []
    devices: list[str] = []
    scores: dict[str, tuple[float, float | None, float | None]] = {}  # value, low and high

    @property
    def name(self) -> str:
        """The model, wherever its file is."""
        return self.model.rpartition(":")[2]


class RunRecord(RecordPart):
    format_version: Literal[1] = 1
    command: list[str]  # only for a reader: nothing runs it
    finished_at: datetime
    options: dict[str, JsonValue]  # the fields of `Run`
    machine: dict[str, str]
    libraries: dict[str, str]
    releases: dict[str, RecordedRelease] = Field(min_length=1)
    trainings: list[RecordedTraining] = []


def read_run_record(file: Path) -> RunRecord:
    if not file.is_file():
        raise PeriopError(f"There is no file {file}. Name a run's record, which is under OUT/records.")
    try:
        return RunRecord.model_validate_json(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'top level'}: {first['msg']}"
        raise PeriopError(f"{file} is no record that this periop reads ({cause}). Copy it again, or upgrade.") from None


def record_files(out: Path) -> list[Path]:
    """Newest first."""
    return sorted(records_folder(out).glob("[!.]*.json"), key=lambda file: -file.stat().st_mtime_ns)
