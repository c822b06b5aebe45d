"""Workers on this machine's cores."""

import itertools
import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from climber.jobs.task import Job, JobResult
from climber.jobs.worker import Worker

WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait for another thread


def usable_cores() -> int:
    """How many cores this process may run on. A batch system may allow fewer than all."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalPool:
    """``count`` workers for one packed task. Each starts its process when it is first needed."""

    def __init__(self, task: bytes, timeout: float | None, count: int) -> None:
        self._workers = [Worker(task, timeout) for _ in range(count)]
        self._threads = ThreadPoolExecutor(count)

    def map(self, jobs: Iterator[Job]) -> Iterator[tuple[Job, JobResult]]:
        """Yield each job with its result as it finishes.

        A worker gets its next job only after its last result has been yielded.
        """
        idle = self._workers[::-1]
        busy: dict[Future[JobResult], tuple[Worker, Job]] = {}
        while True:
            for job in itertools.islice(jobs, len(idle)):
                worker = idle.pop()
                busy[self._threads.submit(worker.do, job.details)] = worker, job
            if not busy:
                return
            for future in wait(busy, WAKE_SECONDS, FIRST_COMPLETED).done:
                worker, job = busy.pop(future)
                idle.append(worker)
                yield job, future.result()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()
