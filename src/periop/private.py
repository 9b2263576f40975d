"""Keeping patient rows from the machine's other users."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from periop.errors import PeriopError, say


def close_to_others(folder: Path) -> None:
    """A folder that is already closed keeps whatever its owner has granted to a group."""
    if os.name != "posix" or (found := folder.stat()).st_uid != os.geteuid():
        return
    if group := os.environ.get("PERIOP_GROUP"):
        try:
            shutil.chown(folder, group=group)
        except (LookupError, PermissionError) as error:
            raise PeriopError(
                f"{folder} cannot be given to the group {group!r} that PERIOP_GROUP names. Name one of the groups "
                "that `id -Gn` lists, or unset it."
            ) from error
        folder.chmod(stat.S_ISGID | 0o770)  # what is made inside then belongs to the group too
    elif found.st_mode & stat.S_IRWXO:
        with suppress(OSError):  # a disk without permissions, or a read-only one
            folder.chmod(0o700)
        if folder.stat().st_mode & stat.S_IRWXO:
            say(f"Every user of this machine can read {folder}, and its disk does not let periop change that.")
        else:
            say(f"{folder} was open to every user of this machine, and is now private. A team can set PERIOP_GROUP.")


@contextmanager
def private_files() -> Iterator[None]:
    """For a command that writes patient rows into a folder of the user's own. It acts on the whole process."""
    usual = os.umask(0o007 if os.environ.get("PERIOP_GROUP") else 0o077)
    try:
        yield
    finally:
        os.umask(usual)
