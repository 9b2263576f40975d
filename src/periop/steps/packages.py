"""The files and versions of packages, found without importing them."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib import metadata
from importlib.util import find_spec

from periop.steps.watch import LOADED, stamp


@cache
def locate(name: str) -> str | None:
    """The path of package/path/to/file, wherever the package is installed now."""
    package, _, rest = name.partition("/")
    spec = find_spec(package) if package.isidentifier() and package != "__main__" else None
    if spec and spec.submodule_search_locations:
        return os.path.abspath(os.path.join(next(iter(spec.submodule_search_locations)), rest))
    return spec.origin if spec and not rest else None


@cache
def module_file(module: str) -> str | None:
    base = locate(module.replace(".", "/"))
    candidates = (f"{base}.py", os.path.join(base, "__init__.py"), base) if base else ()
    return next((path for path in candidates if path.endswith(".py") and os.path.isfile(path)), None)


def content(path: str | None, when: str | None = None) -> bytes:
    """A file as this process knows it, or as it was at the stamp `when`. Empty if there is none.

    If it was edited after this process loaded it, it equals no file on disk, so that the next process does not take
    work done with the old text for work done with the new.
    """
    try:
        return _read(path, when or LOADED.get(path) or stamp(path)) if path else b""
    except OSError:
        return b""


@cache
def _read(path: str, when: str) -> bytes:
    with open(path, "rb") as file:
        text = file.read()
    return text if stamp(path) == when else text + f"\nassert 'edited after {when}'".encode()


@cache
def digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


def data_digest(name: str, when: str | None = None) -> str:
    """Of package/path/file. For package/path/*.suffix, of the names that match."""
    folder, _, file = name.rpartition("/")
    if not file.startswith("*"):
        return digest(content(locate(name), when))
    names = os.listdir(path) if (path := locate(folder)) and os.path.isdir(path) else []
    return digest(repr(sorted(each for each in names if each.endswith(file[1:]) and each[0] != ".")).encode())


@cache
def library_of(package: str) -> str | None:
    """The installed library that holds a package, which its version then stands for.

    None for periop, for a package that requires or extends it, and for code that is not installed: those are read.
    """
    if package in sys.stdlib_module_names:
        return "python"
    if package == "periop":
        return None
    holds = re.compile(rf"^{re.escape(package)}(/|\.[\w.-]*(py|so|pyd),)", re.MULTILINE).search
    for candidates in (metadata.distributions(name=package), metadata.distributions()):
        for found in candidates:
            if package in (files := found.read_text("RECORD") or "") and holds(files):
                ties = [*(found.requires or ()), *(point.group for point in found.entry_points)]
                return None if any(re.match(r"periop\b", each) for each in ties) else found.name
    return None


@cache
def library_version(library: str) -> str:
    if library == "python":
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    for found in metadata.distributions(name=library):  # `version` would parse the library's whole README
        if stated := re.search(r"^Version: (.+)", found.read_text("METADATA") or "", re.MULTILINE):
            return stated[1]
    return "absent"
