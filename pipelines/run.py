"""What a user asked for: which dumps, under which protocol, into which folder."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from periop.cohorts.definition import CohortSpec
from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.files import private_folder, written_aside
from periop.releases.build import Build
from periop.releases.layout import staging_folder, synthetic_folder
from periop.sources.readers.dump import find_dump
from periop.sources.staging import Staged, stage
from periop.steps.step import Step

DEVELOPMENT, EXTERNAL = "dpwm_mimic", "dpwm_eicu"  # the first's models are tested on the second


@dataclass(frozen=True)
class Run:
    """It remembers what it has staged, so a later run needs a new one."""

    mimic: Path | None = None
    eicu: Path | None = None
    vitaldb: Path | None = None
    out: Path = Path("out")
    protocol: str = "strict"
    cohorts: Path | None = None
    _staged: dict[tuple[str, bool], Staged] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def dumps(self) -> dict[str, Path]:
        """The folders named, or else those of the synthetic hospital."""
        named: dict[str, Path | None] = {"mimic": self.mimic, "eicu": self.eicu, "vitaldb": self.vitaldb}
        dumps = {source: folder for source, folder in named.items() if folder}
        if not dumps:
            hospital = self._synthetic_hospital()
            return {source: hospital / source for source in named}
        synthetic = [str(folder) for source, folder in dumps.items() if find_dump(source, folder).synthetic]
        if 0 < len(synthetic) < len(dumps):
            raise PeriopError(f"{synthetic[0]} is synthetic and another dump is real. Give each kind its own run.")
        return dumps

    @cached_property
    def specs(self) -> dict[str, CohortSpec]:
        return load_specs(self.cohorts)

    def spec(self, name: str) -> CohortSpec:
        if name not in self.specs:
            known = ", ".join(self.specs)
            raise PeriopError(f"There is no cohort {name!r}. Choose from {known}, or add your own with --cohorts DIR.")
        return self.specs[name].under(self.protocol)

    def default_cohorts(self) -> list[str]:
        """Every cohort whose input is at hand."""

        def has_input(spec: CohortSpec) -> bool:
            folder = self.dumps.get(spec.source)
            return bool(folder and (not spec.needs_recordings or find_dump(spec.source, folder).recordings))

        return [name for name, spec in self.specs.items() if has_input(spec)]

    def dump(self, source: str) -> Path:
        if source not in self.dumps:
            raise PeriopError(
                f"This needs a {source} dump, and only {' and '.join(self.dumps)} is named. Name its folder "
                f"(--{source} DIR, or `{source}` in the Launchpad), or leave its cohorts out."
            )
        return self.dumps[source]

    def stage(self, source: str, recordings: bool = False) -> Staged:
        if (source, recordings) not in self._staged:
            self._staged[source, recordings] = stage(source, self.dump(source), staging_folder(self.out), recordings)
        return self._staged[source, recordings]

    def staged(self, spec: CohortSpec) -> Staged:
        return self.stage(spec.source, spec.needs_recordings)

    def build(self, name: str) -> Build:
        spec = self.spec(name)
        return Build(spec, self.staged(spec), self.out)

    def _synthetic_hospital(self) -> Path:
        folder = private_folder(synthetic_folder(self.out)) / "hospital"

        def write() -> list[Path]:
            from periop.sources.synthetic.hospital import write_hospital

            with written_aside(folder) as draft:
                write_hospital(draft)
            return [file for file in folder.rglob("[!.]*") if file.is_file()]

        code = ["periop.sources.synthetic.hospital:write_hospital"]
        Step("the synthetic hospital", folder.with_suffix(".json"), code).once(write)
        return folder
