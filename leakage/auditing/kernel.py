"""The files that this process opens in given folders, as Linux reports them, whichever library opens them."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

# From <linux/fanotify.h>. Since Linux 5.13 these need no privilege. Unlike inotify, fanotify says who opened a file,
# so a build that reads the dump at the same time is not taken for the audited code.
CLOEXEC, NONBLOCK, REPORT_FOLDER_AND_NAME = 0x1, 0x2, 0xC00
MARK_ADD, OPEN, ON_CHILD, OVERFLOW = 0x1, 0x20, 0x0800_0000, 0x4000
AT_FDCWD, MAX_HANDLE = -100, 128
EVENT = struct.Struct("IBBHQii")  # length, version, reserved, header length, mask, descriptor, process
BEFORE_HANDLE = 12  # a record's header, and the id of the file system
HANDLE = struct.Struct("Ii")  # length, type


class KernelWatch:
    """`folders` holds those that are watched, without their subfolders: none on a system that does not allow it."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.folders: dict[bytes, Path] = {}
        self.has_gaps = False
        self._queue = -1
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._queue = self._libc.fanotify_init(CLOEXEC | NONBLOCK | REPORT_FOLDER_AND_NAME, os.O_RDONLY)
        for folder in folders:
            if self._queue < 0 or not self._add(folder):
                self.has_gaps = True

    def _add(self, folder: Path) -> bool:
        name, mask = os.fsencode(folder), ctypes.c_uint64(OPEN | ON_CHILD)
        handle = ctypes.create_string_buffer(HANDLE.pack(MAX_HANDLE, 0), HANDLE.size + MAX_HANDLE)
        if self._libc.name_to_handle_at(AT_FDCWD, name, handle, ctypes.byref(ctypes.c_int()), 0):
            return False
        if self._libc.fanotify_mark(self._queue, MARK_ADD, mask, AT_FDCWD, name):
            return False
        # An event names its folder by a handle. Two file systems could use the same one.
        return self.folders.setdefault(_split_handle(handle.raw)[0], folder) == folder

    def opened(self) -> set[Path]:
        """The files opened since the last call."""
        files = set()
        with suppress(BlockingIOError):
            while self.folders:
                events, start = os.read(self._queue, 1 << 16), 0
                while start < len(events):
                    length, _, _, header, mask, _, process = EVENT.unpack_from(events, start)
                    if mask & OVERFLOW:
                        self.has_gaps = True
                    elif process == os.getpid():
                        handle, name = _split_handle(events[start + header + BEFORE_HANDLE : start + length])
                        if handle in self.folders:
                            files.add(self.folders[handle] / os.fsdecode(name.partition(b"\0")[0]))
                        else:
                            self.has_gaps = True
                    start += length
        return files

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)


def _split_handle(record: bytes) -> tuple[bytes, bytes]:
    end = HANDLE.size + HANDLE.unpack_from(record)[0]
    return record[:end], record[end:]
