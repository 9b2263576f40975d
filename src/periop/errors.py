"""The error for anything a user can put right."""

import errno
import os

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class PeriopError(Exception):
    """Its message names the file, the place, the cause and the remedy. The CLI prints it without a traceback."""


def explain(error: PeriopError | OSError) -> str:
    """The message for a mistake, or for a fault of the machine."""
    # DuckDB and Polars pass on the system's words, but not its error number.
    if isinstance(error, OSError) and any(os.strerror(number) in str(error) for number in OUT_OF_ROOM):
        return f"{error}. Free some disk space, or choose another --out, and run again: finished work is kept."
    return str(error)
