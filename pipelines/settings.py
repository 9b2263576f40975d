"""The run's settings as a Dagster resource: what a user edits in the Launchpad."""

import os
from pathlib import Path
from typing import Any, Literal, Self

import dagster as dg
from pydantic import Field, PrivateAttr

from periop.pipelines.run import Run


class Settings(dg.ConfigurableResource):
    """Where the data is, and how to build and train. With no dump named, the synthetic hospital is used."""

    mimic: str = Field("", description="Folder of the MIMIC-IV dump.")
    eicu: str = Field("", description="Folder of the eICU dump.")
    vitaldb: str = Field("", description="Folder of the VitalDB dump.")
    out: str = Field("out", description="The output folder.")
    protocol: Literal["strict", "paper"] = Field("strict", description="paper follows each paper, leaks included.")
    profile: Literal["quick", "paper"] = Field("quick", description="paper uses the papers' sizes and takes hours.")
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="Where to train.")
    design: Literal["auto", "cross_validation"] = Field("auto", description="How models are scored.")
    trials: int | None = Field(None, description="Tuning trials for each model. By default, the profile's.")
    cohorts: str = Field("", description="Folder of your own cohorts, as given to `periop ui --cohorts`.")
    _running: Run | None = PrivateAttr(None)

    @classmethod
    def of(cls, run: Run, **training: Any) -> Self:
        folders = {name: getattr(run, name) for name in ("mimic", "eicu", "vitaldb", "out", "cohorts")}
        named: dict[str, Any] = {name: str(folder.resolve()) for name, folder in folders.items() if folder}
        named["protocol"] = run.protocol
        return cls(**named, **training)

    def setup_for_execution(self, context: dg.InitResourceContext) -> None:
        """Dagster calls this for each run, on a copy of the settings."""
        self._running = self._new_run()

    def run(self) -> Run:
        return self._running or self._new_run()

    def _new_run(self) -> Run:
        start = Path(os.environ.get("PERIOP_START_FOLDER", ""))  # `periop ui` runs Dagster in another folder

        def folder(text: str) -> Path | None:
            return start / Path(text).expanduser() if text else None

        dumps = folder(self.mimic), folder(self.eicu), folder(self.vitaldb)
        return Run(*dumps, folder(self.out) or start, self.protocol, folder(self.cohorts))
