"""manifest.json: what a release was made from and what it holds. It has counts and hashes, never a patient's row."""

import json
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from periop.cohorts.definition import CohortSpec, Protocol
from periop.cohorts.summary import CohortSummary
from periop.errors import PeriopError
from periop.files import fingerprint
from periop.leakage.result import CheckResult, Eligibility, tally
from periop.sources.staging import InputFile

FORMAT_VERSION: Final = 2


class ManifestPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class OutputFile(ManifestPart):
    rows: int
    content_sha256: str


class LabelCount(ManifestPart):
    split: str
    label: str
    known: int
    unknown: int
    events: int | None  # of a binary label


class DataProfile(ManifestPart):
    """What the card says of the tables, beyond the cohort's summary."""

    samples: dict[str, int]  # by split
    patients: dict[str, int]
    labels: list[LabelCount]
    events: dict[str, int]  # by category
    codes: dict[str, int]
    actions: dict[str, int]  # samples with each action
    missing: dict[str, int]  # samples without each feature

    @property
    def never_known(self) -> list[str]:
        known = {count.label for count in self.labels if count.known}
        return [*dict.fromkeys(count.label for count in self.labels if count.label not in known)]


class Finding(ManifestPart):
    """Raw values that the dictionary does not know or believe."""

    table: str
    problem: str
    code: str | None
    kept: bool
    rows: int


class OwnColumns(ManifestPart):
    """The features that come from one of the user's files."""

    origin: str  # an entry of the spec's `features`, or its `concepts`, without the folder
    columns: list[str]
    code_sha256: str = ""  # of the file's text. Concepts have none, as the spec holds them
    reads_sha256: dict[str, str] = {}  # of the user's modules and lookup files that it used, by name
    covered: list[str] = []  # by the audit
    not_covered: list[str] = []


class Manifest(ManifestPart):
    format_version: Literal[1, 2]
    periop_version: str
    cohort: str
    version: str
    protocol: Protocol
    synthetic: bool
    spec: CohortSpec
    inputs: dict[str, InputFile]
    input_notes: list[str]
    edition: str = ""  # which published version the dump is
    set_aside: dict[str, int] = {}  # bad rows, by table
    outputs: dict[str, OutputFile]
    summary: CohortSummary
    profile: DataProfile
    findings: list[Finding]
    checks: list[CheckResult]
    eligibility: list[Eligibility] = []
    own_features: list[OwnColumns] = Field(default=[], exclude_if=lambda given: not given)

    @property
    def own_columns(self) -> tuple[str, ...]:
        return tuple(column for each in self.own_features for column in each.columns)

    @property
    def labels(self) -> dict[str, str]:
        """The kind of each label that the release holds."""
        held = {count.label for count in self.profile.labels}
        return {name: label.kind for name, label in self.spec.labels.items() if name in held}

    @property
    def check_tally(self) -> str:
        return tally(self.checks)

    def is_known_in_time(self, criterion: str) -> str:
        """What the proof found of a step of the attrition, in words."""
        if self.spec.role == "descriptive":
            return "not applicable"
        return next((each.in_words for each in self.eligibility if each.criterion == criterion), "not checked")

    @property
    def splits(self) -> list[str]:
        return list(self.profile.samples)


def version_of(manifest: dict[str, Any]) -> str:
    """Name a release for its content. It reads the manifest's JSON, so that later periop versions derive the same name.

    Input hashes stay out: the same rows as CSV or as Parquet are the same release.
    """
    content = [manifest[key] for key in ("format_version", "spec", "outputs", "summary", "profile", "findings")]
    content += [manifest["set_aside"]] if manifest.get("set_aside") else []
    # What an audit covered depends on the machine.
    content += [[each["origin"], each["code_sha256"], each["columns"]] for each in manifest.get("own_features", ())]
    marks = ["synthetic"] * bool(manifest["synthetic"]) + ["paper"] * (manifest["protocol"] == "paper")
    return "-".join([*marks, fingerprint(content, length=12)])


def read_manifest(path: Path) -> Manifest:
    """Read a manifest, given itself or its release's folder."""
    file = path / "manifest.json" if path.is_dir() else path
    if not file.is_file():
        raise PeriopError(f"There is no {file}. Name a release's folder, such as out/releases/vr_pred/VERSION.")
    try:
        content = json.loads(file.read_bytes())
        found = content.get("format_version") if isinstance(content, dict) else None
        if isinstance(found, int) and found > FORMAT_VERSION:
            raise PeriopError(f"{file} has format {found}, and this periop reads up to {FORMAT_VERSION}. Upgrade it.")
        return Manifest.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'top level'}: {first['msg']}"
    except ValueError as error:
        cause = str(error)
    raise PeriopError(f"{file} is not a periop manifest ({cause}). Copy or build the release again.")
