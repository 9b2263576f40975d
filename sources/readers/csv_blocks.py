"""A CSV file's text, inflated by ISA-L if it is gzipped, in blocks that end where a row does.

Blocks are cut here, not by PyArrow, so that one with unusual spellings can be parsed again on its own, and so that a
fault can be traced to its line.
"""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from isal import igzip, isal_zlib

from periop.errors import PeriopError

MAX_ROW_BYTES = 4 << 20  # also the size of a block

Listener = Callable[[memoryview], object]


class TeeReader(io.FileIO):
    """Shows a listener every byte that is read, so that hashing needs no second pass."""

    def __init__(self, file: Path, listener: Listener) -> None:
        super().__init__(file)
        self.listener = listener

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        size = super().readinto(buffer) or 0
        self.listener(memoryview(buffer)[:size])
        return size


def blocks(file: Path, listener: Listener = len) -> Iterator[memoryview]:
    number, rest = 0, b""
    try:
        with io.BufferedReader(TeeReader(file, listener)) as raw:
            stream = igzip.IGzipFile(fileobj=raw) if file.suffix.lower() == ".gz" else raw
            while text := rest + stream.read(MAX_ROW_BYTES - len(rest)):
                if number == 0 and b"\0" in text[:100]:
                    raise PeriopError(
                        f"{file} is not UTF-8 text. Save it as CSV in UTF-8, or add .gz to its name if it is gzipped."
                    )
                end = _end_of_last_row(text, at_end=len(text) < MAX_ROW_BYTES)
                if not end:
                    raise _endless_row(file, number, text)
                yield memoryview(text)[:end]
                number, rest = number + 1, text[end:]
    except EOFError as error:
        raise PeriopError(
            f"{file}: the gzip stream is truncated at byte {file.stat().st_size:,}. The download or copy was cut "
            "short. Download the file again."
        ) from error
    except (igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise PeriopError(
            f"{file}: corrupt, or not gzip ({error}). Download it again, or drop .gz from its name if it is unzipped."
        ) from error
    if not number:
        raise PeriopError(f"{file} is empty. Download or export it again.")


def lines_before(file: Path, block: int) -> int:
    """Reads the file again, as counting lines on the way would slow every good file."""
    return sum(text.count(b"\n") or text.count(b"\r") for text in map(bytes, islice(blocks(file), block)))


def line_of_row(block: memoryview, row: int) -> int:
    """The line of a block on which a row starts, both from 0. Empty lines are no rows, and a cell may span lines."""
    starts, quoted = [], False
    for number, line in enumerate(bytes(block).splitlines()):
        if line.strip(b" ") and not quoted:
            starts.append(number)
        quoted ^= bool(line.count(b'"') % 2)
    return starts[min(row, len(starts) - 1)]


def _end_of_last_row(text: bytes, at_end: bool) -> int:
    """Just past the last line break that is outside quotes, or 0 if there is none."""
    newline = b"\n" if b"\n" in text else b"\r"
    end = len(text) if at_end else text.rfind(newline) + 1
    is_quote = np.frombuffer(text, np.uint8, end) == ord('"')
    quoted = int(np.bitwise_xor.reduce(is_quote.view(np.uint8)))  # a few times as fast as counting them
    while quoted:
        start = text.rfind(newline, 0, end - 1) + 1
        quoted, end = quoted ^ text.count(b'"', start, end) % 2, start
    return end


def _endless_row(file: Path, block: int, text: bytes) -> PeriopError:
    where = f"{file}, line {lines_before(file, block) + 1}"
    if text.splitlines()[0].count(b'"') % 2:
        return PeriopError(
            f'{where}: a quote (") is not closed within {MAX_ROW_BYTES >> 20} MiB. If the file was cut short, '
            "download it again. Otherwise put the cell in quotes and double the quotes inside it."
        )
    return PeriopError(f"{where}: the row is over the limit of {MAX_ROW_BYTES >> 20} MiB. Shorten or remove it.")
