"""Whether a release's files are still those that its version names.

What was found is remembered beside the release, so a file is read again only if it was touched.
"""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from periop.errors import PeriopError
from periop.files import Hashed, hashed, write_text
from periop.releases.manifest import Manifest, OutputFile, version_of

Checked = dict[str, tuple[Hashed, OutputFile | None]]  # each file's bytes, and the rows that they hold
CHECKED = TypeAdapter(Checked)


def require_unchanged(folder: Path, manifest: Manifest) -> None:
    if found := faults(folder, manifest):
        raise PeriopError(
            f"{folder} is no longer release {manifest.version}: {'; '.join(found)}. Copy it again, or run `periop "
            f"build {manifest.cohort}` with its dump, which repairs it and keeps the changed copy."
        )


def faults(folder: Path, manifest: Manifest, from_memory: bool = True) -> list[str]:
    known = _recall(folder) if from_memory else {}
    files = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("[!.]*.parquet"))}
    checked = {name: _check(file, known.get(name)) for name, file in files.items() if name in manifest.outputs}
    if from_memory and checked != known:
        _remember(folder, checked)
    found = [f"{name} is missing" for name in manifest.outputs if name not in files]
    found += [f"{name} is not part of the release" for name in files if name not in checked]
    for name, (_, rows) in checked.items():
        if rows != manifest.outputs[name]:
            found.append(f"{name} has changed" if rows else f"{name} is not readable as Parquet")
    try:
        is_itself = version_of(json.loads((folder / "manifest.json").read_bytes())) == manifest.version
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        is_itself = False
    return found if is_itself else [*found, "manifest.json has changed, as it no longer gives its own version"]


def remember_as_whole(folder: Path, manifest: Manifest) -> None:
    """For files whose rows were hashed a moment ago."""
    _remember(folder, {name: (hashed(folder / name), rows) for name, rows in manifest.outputs.items()})


def _check(file: Path, known: tuple[Hashed, OutputFile | None] | None) -> tuple[Hashed, OutputFile | None]:
    now = hashed(file, known[0] if known else None)
    if known and known[0].sha256 == now.sha256:
        return now, known[1]
    import pyarrow as pa  # an untouched release need not load it

    from periop.releases.release_files import hash_output

    try:
        return now, hash_output(file)
    except (pa.ArrowException, OSError):
        return now, None


_in_this_process: dict[Path, Checked] = {}  # for a release on a disk that cannot be written to


def _recall(folder: Path) -> Checked:
    with suppress(OSError, ValidationError):
        return _in_this_process.get(_memory(folder)) or CHECKED.validate_json(_memory(folder).read_bytes())
    return {}


def _remember(folder: Path, checked: Checked) -> None:
    _in_this_process[_memory(folder)] = checked
    with suppress(OSError):
        write_text(_memory(folder), CHECKED.dump_json(checked).decode())


def _memory(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.with_name(f".{folder.name}.checked")
