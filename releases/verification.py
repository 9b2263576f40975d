"""Rechecking a release without its raw data."""

import json
from pathlib import Path

import pyarrow as pa

from periop.leakage.checks import release_checks
from periop.leakage.result import CheckResult
from periop.releases.contracts import contract_checks
from periop.releases.manifest import Manifest, version_of
from periop.releases.release import open_release
from periop.releases.release_files import attach_release, hash_output
from periop.warehouse import connect


def verify(release: str | Path) -> list[CheckResult]:
    """The hashes, then every check that needs only the folder. Those are not run on files that fail their hashes."""
    opened = open_release(Path(release))
    folder, manifest = opened.path, opened.manifest
    intact = _hashes(folder, manifest)
    if intact.failed:
        return [intact]
    with connect() as db:
        attach_release(db, folder)
        return [intact, *contract_checks(db, manifest.spec), *release_checks(db, manifest.spec)]


def _hashes(folder: Path, manifest: Manifest) -> CheckResult:
    found = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*.parquet")}
    faults = [f"{name} is missing" for name in manifest.outputs if name not in found]
    for name, file in sorted(found.items()):
        if name not in manifest.outputs:
            faults.append(f"{name} is not part of the release")
            continue
        try:
            if hash_output(file) != manifest.outputs[name]:
                faults.append(f"{name} has changed")
        except (pa.ArrowException, OSError):
            faults.append(f"{name} is not readable as Parquet")
    if version_of(json.loads((folder / "manifest.json").read_bytes())) != manifest.version:
        faults.append("manifest.json has changed, as it no longer gives its own version")
    clean = f"All {len(found)} tables and the manifest give version {manifest.version}."
    return CheckResult(name="hashes", result="failed" if faults else "passed", summary="; ".join(faults) or clean)
