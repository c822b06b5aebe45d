"""A file that can be read while it is written, and that replaces an old one only when finished."""

import os
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from climber.base.errors import InputError, reason
from climber.base.files import receipts, writing
from climber.base.files.overwrite_rule import Outputs, unused_beside
from climber.base.files.writing import (
    check_writable,
    is_stream,
    open_stream,
    real_path,
    write_errors,
)

unfinished: set[Path] = set()  # the files that this process is still writing


class GrowingFile:
    """A file that is written under its own name if that is free, or as ``NAME.unfinished.EXT``.

    So a crash leaves both the old file and all that was written of the new one. With ``outputs``,
    which must have claimed the path, it takes the old file's place when they are committed.
    """

    def __init__(self, path: Path, outputs: Outputs | None = None) -> None:
        check_writable(path)
        self.path = path
        self.place: Path | None = None  # where it is written, from the first write on
        self._target = real_path(path)
        self._outputs = outputs
        self._file: BinaryIO | None = None
        self._if_left_open: weakref.finalize[..., GrowingFile] | None = None

    def write(self, data: bytes) -> None:
        """Append and flush. After a failure the file is closed, and the old file stays."""
        try:
            file = self._file = self._file or self._open()
            file.write(data)
            file.flush()
        except OSError as error:
            self.abandon()
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(f"{self.path}: cannot write here: {reason(error)}") from None

    def mark(self) -> None:
        """Keep a receipt for the bytes so far, so that the command may replace a cut-off file."""
        if self._outputs and self.place:
            receipts.note_start(self._outputs.command, self.place)

    def finish(self) -> None:
        """Close it, and let it take the old file's place."""
        with write_errors(self.path):
            if not self._close() or not self.place:
                return
            if self.place == self._target:
                if self._outputs:
                    receipts.note(self._outputs.command, {self.place: self.place})
            elif self._outputs:
                self._outputs.take(self._target, self.place)
            else:
                writing.install(self.place, self._target)

    def abandon(self) -> None:
        """Close it where it is, and leave the old file alone."""
        with suppress(OSError):
            self._close()

    def remove(self) -> None:
        """Abandon it, and delete what was written."""
        self.abandon()
        if self.place:
            writing.discard(self.place)
            self.place = None

    def _open(self) -> BinaryIO:
        if is_stream(self.path):
            return open_stream(self.path)
        place = self._target
        if place.exists() and place.stat().st_size:
            place = unused_beside(place, "unfinished", self._outputs)
        file = place.open("wb")
        if place != self._target:
            self._if_left_open = weakref.finalize(
                self, _install, file, place, self._target, os.getpid()
            )
        self.place = place
        unfinished.add(place)
        return file

    def _close(self) -> bool:
        """Close the file, and return whether it was open."""
        file = self._file
        self._file = None
        if self._if_left_open:
            self._if_left_open.detach()
        if self.place:
            unfinished.discard(self.place)
        if file:
            file.close()
        return file is not None


def _install(file: BinaryIO, place: Path, target: Path, process: int) -> None:
    """At exit, give an unclosed file its real name, unless the program has crashed."""
    has_crashed = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
    if process == os.getpid() and not has_crashed:
        with suppress(OSError):
            file.close()  # Windows will not rename an open file
            writing.install(place, target)
