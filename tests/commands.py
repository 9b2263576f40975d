"""Running `periop` as a user does, but in this process."""

import contextlib
import io
import sys
from typing import NamedTuple
from unittest import mock

from periop.pipelines.cli import main


class Ended(NamedTuple):
    code: int
    text: str


def periop(*arguments):
    """The exit code, and all that was printed with its white space folded."""
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["periop", *map(str, arguments)]),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
    ):
        try:
            main()
        except SystemExit as ended:
            return Ended(ended.code or 0, " ".join(printed.getvalue().split()))
    raise AssertionError("the command line always exits")
