"""The rule for what a command may replace.

A command replaces a file only if that same command wrote it and nobody has changed it since, or
with --force. Its files appear together when it succeeds; if it fails, the old ones stay.
"""

import filecmp
import hashlib
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

from climber.base.errors import HELD_OPEN, InputError
from climber.base.files import receipts, writing
from climber.base.files.in_use import OPEN_FILES_ARE_LOCKED, is_held_open
from climber.base.files.names import numbered_names, path_key
from climber.base.files.reading import user_folder
from climber.base.files.writing import check_writable, is_stream, real_path, write_errors

_ADVICE = "give another name, or --force"


class Outputs:
    """The files that one run of a command writes.

    Inside the ``with`` block, ``claim`` each path before the work is done, then write it with
    ``write_atomically`` or ``open_atomically``. It takes its name when the block ends, so print
    the result after that. Not even ``force`` replaces one of ``inputs``.
    """

    def __init__(
        self,
        command: str,
        force: bool = False,
        inputs: Iterable[str | os.PathLike[str] | None] = (),
        *,
        keeps_receipts: bool = True,
    ) -> None:
        self.command = command
        self.force = force
        self._keeps_receipts = keeps_receipts
        self._inputs = [Path(source) for source in inputs if source]
        self._claimed: dict[Path, Path] = {}  # each real path, and its name in messages
        self._keys: set[str] = set()  # of the claimed paths
        self._allowed: set[Path] = set()  # those that could be replaced when they were claimed
        self._drafts: dict[Path, Path] = {}  # by the real path
        self._locks = ExitStack()

    def claim(self, *paths: Path | None) -> None:
        """Register outputs. Refuse any that cannot be written or that the rule protects."""
        for path in filter(None, paths):
            self._reserve(path)
            if not self.may_replace(path):
                raise InputError(f"{self._refusal(path)}; {_ADVICE}")
            self._allowed.add(real_path(path))

    def reserve(self, *paths: Path) -> None:
        """Like ``claim``, but checked only at the commit, which also accepts an identical file."""
        for path in paths:
            self._reserve(path)

    def lock(self, path: Path) -> None:
        """Lock a file that grows while this command runs, so that no other appends to it."""
        from filelock import FileLock, Timeout  # it is slow to import

        if is_stream(path):
            return
        digest = hashlib.sha256(os.fsencode(path_key(real_path(path)))).hexdigest()
        lock = FileLock(user_folder() / f".{digest[:16]}.lock", timeout=0)
        with suppress(OSError, NotImplementedError):  # the user's folder may be unable to hold one
            try:
                self._locks.enter_context(lock)
            except Timeout:
                raise InputError(f"{path}: another command is writing it now") from None
            if not OPEN_FILES_ARE_LOCKED:  # on Windows, the lock removes its own file
                self._locks.callback(writing.discard, Path(lock.lock_file))

    def may_replace(self, path: Path) -> bool:
        """Whether the rule allows a write to this path."""
        return self.force or self.is_own(path)

    def is_input(self, path: Path) -> bool:
        """Whether the command reads this file, under whatever name."""
        return any(same_file(path, source) for source in self._inputs)

    def is_own(self, path: Path) -> bool:
        """Whether it is this command's unchanged output, or there is nothing in it to lose."""
        with write_errors(path):
            if not path.exists() or is_stream(path) or not path.stat().st_size:
                return True
        return self.command in receipts.writers_of(real_path(path))

    def take(self, target: Path, draft: Path) -> None:
        """Hold a finished draft until the commit, when it becomes the file at a real path."""
        if earlier := self._drafts.get(target):
            writing.discard(earlier)
        self._drafts[target] = draft

    def commit(self) -> None:
        """Rename every finished draft to its real name, after checking the rule again."""
        # The work may have taken hours, in which a file can be edited, made or opened.
        for target, draft in self._drafts.items():
            with write_errors(path := self._claimed[target]):
                if not self.may_replace(path) and not filecmp.cmp(draft, target, shallow=False):
                    advice = self._keep_drafts() if target in self._allowed else _ADVICE
                    raise InputError(f"{self._refusal(path)}; {advice}")
                if is_held_open(target):
                    raise InputError(f"{path}: {HELD_OPEN}; {self._keep_drafts()}")
        if self._drafts and self._keeps_receipts:
            receipts.note(self.command, self._drafts)  # first, so that a kill leaves none unknown
        for target, draft in list(self._drafts.items()):
            with write_errors(self._claimed[target]):
                writing.install(draft, target)
            del self._drafts[target]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.commit()
        finally:
            for draft in self._drafts.values():
                writing.discard(draft)
            for target in self._claimed:
                writing.deferred.pop(target, None)
            self._locks.close()

    def _reserve(self, path: Path) -> None:
        check_writable(path)
        if is_stream(path):
            return
        if self.is_input(path):
            raise InputError(f"{path}: cannot write here: it is one of this command's inputs")
        target = real_path(path)
        if path_key(target) in self._keys:
            raise InputError(f"{path}: cannot write here: this command has another use for it")
        self._keys.add(path_key(target))
        self._claimed[target] = path
        writing.deferred[target] = partial(self.take, target)

    def _refusal(self, path: Path) -> str:
        if others := receipts.writers_of(real_path(path)):
            return f"{path} would be overwritten, and 'climber {min(others)}' wrote it"
        return (
            f"{path} would be overwritten, and it is not an unchanged output of "
            f"'climber {self.command}'"
        )

    def _keep_drafts(self) -> str:
        """Keep the drafts under unused names, and return a message that lists them."""
        names = []
        for target, draft in self._drafts.items():
            writing.install(draft, aside := unused_beside(target, "new"))
            names.append(aside.name)
        return f"nothing was replaced, and the new output is beside it as {', '.join(names)}"


def unused_beside(path: Path, word: str, outputs: Outputs | None = None) -> Path:
    """A free name such as ``climb.word.replay``, or else ``climb.word-2.replay``.

    With ``outputs``, that command's own earlier file counts as free.
    """
    paths = map(path.with_name, numbered_names(f"{path.stem}.{word}", path.suffix))
    return next(
        each for each in paths if not os.path.lexists(each) or (outputs and outputs.is_own(each))
    )


def same_file(path: Path, other: Path) -> bool:
    """Whether both exist and are one file, under whatever names."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False
