"""A CSV file's text, inflated by ISA-L if it is gzipped, in blocks that end where a row does.

Blocks are cut here, not by PyArrow, so that one with unusual spellings can be parsed again on its own, and so that a
fault can be traced to its line.
"""

import codecs
import hashlib
import io
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from isal import igzip, isal_zlib

from periop.errors import PeriopError
from periop.sources.readers.archive import opened, size_of

MAX_ROW_BYTES = 4 << 20  # also the size of a block

Listener = Callable[[memoryview], object]


class TeeReader(io.RawIOBase):
    """Shows a listener every byte that is read, so that hashing needs no second pass."""

    def __init__(self, stream: io.BufferedIOBase, listener: Listener) -> None:
        self.stream, self.listener = stream, listener

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        size = self.stream.readinto(buffer)
        self.listener(memoryview(buffer)[:size])
        return size


def blocks(file: Path, listener: Listener = len) -> Iterator[memoryview]:
    number, rest = 0, b""
    try:
        with opened(file) as stored, io.BufferedReader(TeeReader(stored, listener)) as raw:
            stream = igzip.IGzipFile(fileobj=raw) if file.suffix.lower() == ".gz" else raw
            if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                stream = pa.transcoding_input_stream(pa.PythonFile(stream, "r"), "utf-16", "utf-8")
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
            f"{file}: the gzip stream is truncated at byte {size_of(file):,}. The download or copy was cut "
            "short. Download the file again."
        ) from error
    except (igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise PeriopError(
            f"{file}: corrupt, or not gzip ({error}). Download it again, or drop .gz from its name if it is unzipped."
        ) from error
    except UnicodeError as error:
        raise PeriopError(f"{file} begins as UTF-16 but is cut short or corrupt. Export it again.") from error
    if not number:
        raise PeriopError(f"{file} is empty. Download or export it again.")


def text_hash(file: Path) -> str:
    digest = hashlib.sha256()
    for block in blocks(file):
        digest.update(block)
    return digest.hexdigest()


def lines_before(file: Path) -> Iterator[int]:
    """For each block. Reads the file again, as counting lines on the way would slow every good file."""
    return accumulate((text.count(b"\n") or text.count(b"\r") for text in map(bytes, blocks(file))), initial=0)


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
    where = f"{file}, line {next(islice(lines_before(file), block, None)) + 1}"
    if text.splitlines()[0].count(b'"') % 2:
        return PeriopError(
            f'{where}: a quote (") is not closed within {MAX_ROW_BYTES >> 20} MiB. If the file was cut short, '
            "download it again. Otherwise put the cell in quotes and double the quotes inside it."
        )
    return PeriopError(f"{where}: the row is over the limit of {MAX_ROW_BYTES >> 20} MiB. Shorten or remove it.")
