"""From a staged dump to a published release: cohort, events, features, checks. Write, audit, then publish.

The steps meet only through files, so any of them can run in another process. Each first runs those that it needs,
and none repeats work that was finished with the same input, spec and code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import TypeAdapter

from periop.cohorts.definition import CohortSpec
from periop.cohorts.summary import CohortSummary
from periop.files import code_fingerprint, fingerprint, lock, private_folder, remove, write_text
from periop.releases.layout import latest_pointer, releases_folder, work_folder
from periop.releases.manifest import Finding, Manifest, read_manifest
from periop.sources.staging import Staged

if TYPE_CHECKING:
    from periop.releases.draft import Draft
    from periop.releases.release import Release

T = TypeVar("T")


@dataclass(frozen=True)
class Build:
    spec: CohortSpec
    staged: Staged
    out: Path
    share: float = 1  # of the threads and memory

    @cached_property
    def folder(self) -> Path:
        code = code_fingerprint("sources", "cohorts", "features", "leakage", "releases")
        key = fingerprint(self.spec.content_hash(), self.staged.fingerprint, code, version("periop"), version("duckdb"))
        return work_folder(self.out) / self.spec.name / key

    def cohort(self) -> CohortSummary:
        return self._step("cohort", CohortSummary, lambda draft: draft.write_cohort())

    def events(self) -> tuple[int, list[Finding]]:
        """How many events are visible, and the raw values that were not understood."""
        return self._step("events", tuple[int, list[Finding]], lambda draft: draft.write_events(), after=self.cohort)

    def features(self) -> int:
        """How many features there are."""
        return self._step("features", int, lambda draft: draft.write_features(), after=self.events)

    def publish(self) -> Manifest:
        """Run every check, and only then move the release into view. Raises `CheckFailed`."""

        def check_and_move(draft: Draft) -> str:
            manifest = draft.seal(self.cohort(), self.events()[1])
            target = releases_folder(self.out, manifest.cohort) / manifest.version
            private_folder(target.parent.parent)
            with lock(target.parent):
                draft.move_to(target)
            return manifest.version

        name = self._step("release", str, check_and_move, after=self.features)
        write_text(latest_pointer(self.out, self.spec.name, self.spec.protocol, self.staged.synthetic), name)
        return read_manifest(releases_folder(self.out, self.spec.name) / name)

    def published(self) -> Path | None:
        """The release of exactly this input, spec and code, if it has passed its checks."""
        record = self.folder / "release.json"
        if not record.is_file():
            return None
        folder = releases_folder(self.out, self.spec.name) / TypeAdapter(str).validate_json(record.read_bytes())
        return folder if folder.is_dir() else None

    def _step(
        self, name: str, kind: type[T], work: Callable[[Draft], T], after: Callable[[], object] | None = None
    ) -> T:
        """Do `work` once. Its result is recorded last, so a killed step counts as not begun."""
        record, adapter = self.folder / f"{name}.json", TypeAdapter(kind)
        with self._exclusive():
            if not record.is_file():
                from periop.releases.draft import Draft  # finished work need not load the data libraries

                if after:
                    after()
                result = work(Draft(self.spec, self.staged, self.folder / "draft", self.share))
                write_text(record, adapter.dump_json(result).decode())
            return adapter.validate_json(record.read_bytes())

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        private_folder(work_folder(self.out))
        with lock(self.folder):
            if not self.published() and not (self.folder / "draft" / "tables").is_dir():
                remove(self.folder)  # records of files that are gone
            yield


def build_release(spec: CohortSpec, staged: Staged, out: Path) -> Release:
    """Every step, without Dagster."""
    from periop.releases.release import Release

    manifest = Build(spec, staged, out).publish()
    return Release(releases_folder(out, manifest.cohort) / manifest.version, manifest)
