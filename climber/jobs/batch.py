"""Does the jobs that a journal lacks, on this machine or on a cluster."""

import itertools
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tqdm import tqdm

from climber.base.errors import InputError
from climber.base.values import Number, checked, text
from climber.jobs.cluster import Cluster
from climber.jobs.journal import Journal
from climber.jobs.local_pool import LocalPool, usable_cores
from climber.jobs.task import Job, Task, pack

PROCESSES = Number(1, 1024)
TIMEOUT = Number(0.1, 1e6, "s")
TERMINAL_SECONDS = 0.2  # between drawings of the progress bar, on a terminal
LOG_SECONDS = 30.0  # the same, in a file or a pipe


@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    """Where and how a batch's jobs are run. None of this changes a job's result."""

    jobs: int | None = None  # processes; by default one for each core
    scheduler: str | None = None  # a Dask scheduler's address, instead
    timeout: float | None = None  # s of real time for one job
    retry: bool = False  # do again those that failed before
    progress: bool = True

    def __post_init__(self) -> None:
        for name, check in (("jobs", PROCESSES.whole), ("timeout", TIMEOUT), ("scheduler", text)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, checked(f"--{name}", check, value))
        if self.scheduler == "":
            raise InputError("--scheduler: needs an address, such as tcp://HOST:8786")
        if self.scheduler and self.jobs:
            raise InputError("give --jobs or --scheduler, not both: a cluster has its own workers")


class Batch:
    """Runs one task's jobs in parallel, with a progress bar, and adds each result to a journal.

    ``run`` may be called again with jobs that depend on earlier results.
    """

    def __init__(
        self,
        task: Task,
        journal: Journal,
        options: WorkerOptions,
        expected: int,
        code: Sequence[str] = (),
    ) -> None:
        """``expected`` jobs fill the progress bar. ``code`` is as for ``versions``."""
        self._task = pack(task)
        self._journal = journal
        self._options = options
        self._code = code
        self._expected = expected
        self._shown = options.progress and sys.stderr is not None  # pythonw has none
        self._pool: LocalPool | Cluster | None = None
        self._bar: tqdm[Any] | None = None
        self.resumed = 0  # jobs that the journal already had
        self.done = 0  # jobs that were run now
        self.failed = 0  # of either kind

    def run(self, jobs: Iterable[Job]) -> None:
        """Run those of the jobs that the journal lacks, and return when it has them all."""
        waiting = self._unfinished(jobs)
        if (first := next(waiting, None)) is None:
            return
        self._pool = self._pool or self._open_pool()
        bar = self._bar = self._open_bar() if self._bar is None else self._bar
        for job, job_result in self._pool.map(itertools.chain([first], waiting)):
            self._journal.add(job, job_result)
            self.done += 1
            self.failed += bool(job_result.error)
            if self.failed:
                bar.set_postfix_str(f"{self.failed} failed", refresh=False)
            bar.initial = self.resumed  # so that resumed jobs do not count toward the rate
            bar.update(self.resumed + self.done - bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._bar is not None:
            if kind is None:
                self._bar.total = self._bar.n = self.resumed + self.done  # there may be fewer
            self._bar.close()
        if self._pool:
            self._pool.close()

    def _unfinished(self, jobs: Iterable[Job]) -> Iterator[Job]:
        for job in jobs:
            if self._journal.has(job, self._options.retry):
                self.resumed += 1
                self.failed += bool(self._journal[job.key].error)
            else:
                yield job

    def _open_pool(self) -> LocalPool | Cluster:
        options = self._options
        if options.scheduler:
            return Cluster(self._task, options.timeout, options.scheduler, self._code, self._say)
        return LocalPool(self._task, options.timeout, options.jobs or usable_cores())

    def _open_bar(self) -> "tqdm[Any]":
        tqdm.set_lock(threading.RLock())  # tqdm's own is a semaphore, which a kill would leak
        return tqdm(
            total=self._expected,
            initial=self.resumed,
            unit="run",
            disable=not self._shown,
            mininterval=TERMINAL_SECONDS if self._shown and sys.stderr.isatty() else LOG_SECONDS,
            maxinterval=LOG_SECONDS,
            miniters=1,
            smoothing=0,
            dynamic_ncols=True,
        )

    def _say(self, message: str) -> None:
        if self._shown:
            tqdm.write(message, sys.stderr)
