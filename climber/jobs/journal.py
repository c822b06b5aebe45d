"""The finished jobs of one batch: JSON Lines, each written the moment that its job ends."""

import json
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from climber.base.errors import InputError, reason
from climber.base.files.reading import MEGABYTE
from climber.base.values import version
from climber.jobs.task import Job, JobResult, JsonObject

FORMAT = 1
MAX_KEY = 1_000_000
MAX_LINE = 10 * MEGABYTE

_MISSING = -1
_OPENING = b'{"format": %d, "identity":' % FORMAT


class JournalEntry(NamedTuple):
    """One finished job: its key and details, and its result or else its error."""

    key: int
    job: JsonObject
    result: JsonObject
    error: str


@contextmanager
def journal_lock(path: Path, noun: str = "batch") -> Iterator[None]:
    """Keep other batches out of a journal."""
    try:
        lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0).acquire()
    except Timeout:
        raise InputError(f"{path.parent}: another {noun} is running in here") from None
    with lock:
        yield


class Journal:
    """A journal file, open for reading and appending. Only each entry's offset is kept in memory.

    ``identity`` holds all that the results depend on, by the names that an error should use. A
    file with another identity is refused. With None, the journal is only read. ``noun`` is what
    errors call the batch.
    """

    def __init__(self, path: Path, identity: JsonObject | None, noun: str = "batch") -> None:
        self._noun = noun
        self._path = path
        self._offsets = array("q")
        with ExitStack() as opened:
            try:
                if identity is not None:
                    opened.enter_context(journal_lock(path, noun))
                self._file = opened.enter_context(path.open("rb" if identity is None else "a+b"))
                self._first, end = self._read()
                if identity is not None:
                    self._resume(end, json.loads(json.dumps(identity)))
            except OSError as error:
                raise self._unusable(error) from None
            self._opened = opened.pop_all()

    def __getitem__(self, key: int) -> JournalEntry:
        if (entry := self.get(key)) is None:
            raise InputError(f"{self._path}: job {key} is missing; run the command again")
        return entry

    def get(self, key: int) -> JournalEntry | None:
        """The latest entry for a job's key, or None."""
        if key >= len(self._offsets) or self._offsets[key] == _MISSING:
            return None
        self._file.seek(self._offsets[key])
        return _entry(self._file.readline())

    def has(self, job: Job, retry: bool) -> bool:
        """Whether this job is done. With ``retry``, one that gave an error is not."""
        entry = self.get(job.key)
        return entry is not None and entry.job == job.details and not (entry.error and retry)

    def identity(self) -> JsonObject:
        """The identity in the file's first line. Raises ``InputError`` if it has none."""
        try:
            header = json.loads(self._first)
            version(FORMAT)(header["format"])
            return dict(header["identity"])
        except InputError as cause:
            raise InputError(f"{self._path}, line 1: format: {cause}") from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(
                f"{self._path}, line 1: this is not a {self._noun}'s journal; "
                "give another --out, or --force"
            ) from None

    def add(self, job: Job, job_result: JobResult) -> None:
        """Append a finished job, and flush it to the file."""
        self._index(job.key, self._append(JournalEntry(*job, *job_result)._asdict()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing fails as the write did
            self._opened.close()

    def _read(self) -> tuple[bytes, int]:
        """Index every entry. Return the first line, and the offset after the last whole line."""
        self._file.seek(0)
        first = self._file.readline(MAX_LINE)
        end = self._file.tell()
        while (line := self._file.readline(MAX_LINE)).endswith(b"\n"):
            if entry := _entry(line):  # the job of a damaged line is done again
                self._index(entry.key, end)
            end += len(line)
        return first, end

    def _resume(self, end: int, identity: JsonObject) -> None:
        """Start the file if it has no results; otherwise check that it has this identity."""
        # A journal that was stopped before its first result has nothing to lose.
        if not self._offsets and _OPENING.startswith(self._first[: len(_OPENING)]):
            self._file.truncate(0)
            self._append({"format": FORMAT, "identity": identity})
        else:
            self._check(identity)
            self._file.truncate(end)  # a kill may have cut the last line short

    def _check(self, identity: JsonObject) -> None:
        found = self.identity()
        if different := [
            name for name in identity | found if identity.get(name) != found.get(name)
        ]:
            raise InputError(
                f"{self._path.parent} holds the results of a different {self._noun}, which "
                f"differs in {', '.join(different)[:200]}; give another --out, or --force"
            )

    def _append(self, record: JsonObject) -> int:
        try:
            offset = self._file.seek(0, 2)
            self._file.write(json.dumps(record).encode() + b"\n")
            self._file.flush()
        except OSError as error:
            raise self._unusable(error) from None
        return offset

    def _index(self, key: int, offset: int) -> None:
        self._offsets.extend([_MISSING] * (key + 1 - len(self._offsets)))
        self._offsets[key] = offset

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"{self._path}: cannot use this journal: {reason(error)}")


def _entry(line: bytes) -> JournalEntry | None:
    try:
        entry = JournalEntry(**json.loads(line))
    except (ValueError, TypeError, RecursionError):
        return None
    is_valid = tuple(map(type, entry)) == (int, dict, dict, str) and 0 <= entry.key < MAX_KEY
    return entry if is_valid else None
