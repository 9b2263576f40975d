"""Moving checked files into view as a release."""

from itertools import count
from pathlib import Path

from periop.errors import PeriopError, say
from periop.files import lock, private_folder, remove
from periop.releases.integrity import faults, remember_as_whole
from periop.releases.layout import changed_folder, releases_folder
from periop.releases.manifest import Manifest, read_manifest


def move_into_view(tables: Path, manifest: Manifest, out: Path) -> None:
    """In one rename. A whole release of that version has the same content and stays. A changed one is set aside."""
    target = releases_folder(out, manifest.cohort) / manifest.version
    private_folder(target.parent.parent)
    with lock(target.parent):
        if target.exists() and damage(target):
            places = (private_folder(changed_folder(out)) / f"{manifest.cohort}-{target.name}-{n}" for n in count(1))
            aside = target.rename(next(place for place in places if not place.exists()))
            say(f"{target} was changed after it was published, and is replaced. The changed copy is now {aside}.")
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            remember_as_whole(tables.rename(target), manifest)
    remove(tables)


def damage(folder: Path) -> list[str]:
    """How a folder differs from the release that it is named for."""
    if not folder.is_dir():
        return ["it is gone"]
    try:
        manifest = read_manifest(folder)
    except PeriopError:
        return ["manifest.json cannot be read"]
    if manifest.version != folder.name:
        return [f"it holds version {manifest.version}"]
    return faults(folder, manifest) + ["README.md is missing"] * (not (folder / "README.md").is_file())
