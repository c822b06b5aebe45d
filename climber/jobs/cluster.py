"""Workers on a Dask cluster.

Each thread of a Dask worker hands its jobs to a process of ours. So threads do not queue for the
interpreter, a crash spares the Dask worker, and a job fails just as it would on one machine.
"""

import hashlib
import itertools
import json
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from climber.base.errors import InputError, missing_extra
from climber.jobs.task import Job, JobResult, error_result
from climber.jobs.versions import differences, versions
from climber.jobs.worker import Worker

CONNECT_SECONDS = 10
JOBS_A_THREAD = 2  # sent ahead, so that none waits on the network
RECOUNT_SECONDS = 2.0  # between counts of the cluster's threads
IDLE_SECONDS = 60.0  # after which a process that an abandoned batch left behind is ended

_idle: list[tuple[str, float, Worker]] = []  # on a Dask worker: the batch, since when, the process
_idle_lock = threading.Lock()


class Cluster:
    """A connection to a Dask scheduler, whose workers run one packed task's jobs."""

    def __init__(
        self,
        task: bytes,
        timeout: float | None,
        address: str,
        code: Sequence[str],
        say: Callable[[str], None],
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(f"--scheduler {missing_extra('Dask', 'dask')}") from None
        self._dask: Any = distributed
        self._address = address
        self._say = say
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{address}: cannot reach this Dask scheduler: {error}") from None
        batch = hashlib.sha256(task + repr(timeout).encode()).hexdigest()
        compared = ["jobs", *code]
        self._batch_info = json.dumps([batch, timeout, compared, versions(*compared)]).encode()
        self._batch = batch
        # The result of a task, unlike scattered data, outlives the workers that hold it.
        self._task = self._client.submit(bytes, task, key=f"climber-task-{batch}")

    def map(self, jobs: Iterator[Job]) -> Iterator[tuple[Job, JobResult]]:
        """Yield each job with its result as it finishes. Dask reruns a lost worker's jobs."""
        finished = self._dask.as_completed(loop=self._client.loop)
        sent: dict[object, Job] = {}
        threads = 0
        counted = -RECOUNT_SECONDS
        try:
            while True:
                if time.monotonic() > counted + RECOUNT_SECONDS:
                    threads = sum(self._client.nthreads().values())
                    counted = time.monotonic()
                    if not threads:
                        self._say(f"Waiting for a worker to join {self._address} ...")
                for job in itertools.islice(
                    jobs, max(0, JOBS_A_THREAD * (threads or 1) - len(sent))
                ):
                    details = json.dumps(job.details).encode()
                    future = self._client.submit(
                        _do, self._batch_info, self._task, details, pure=False
                    )
                    sent[future] = job
                    finished.add(future)
                if not sent:
                    return
                future = next(finished)
                yield sent.pop(future), self._job_result(future)
        except InputError as error:
            raise InputError(f"{self._address}: {error}") from None
        except Exception as error:  # Dask raises many kinds for a lost scheduler
            cause = f"{error_result(error).error}. Is Climber installed all over the cluster?"
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                cause = "the scheduler was lost; the same command resumes the work"
            raise InputError(f"{self._address}: {cause}") from None

    def close(self) -> None:
        """End this batch's processes on the cluster, and disconnect."""
        if self._client.status == "running":
            with suppress(Exception):  # a cluster that has failed has nothing to tidy
                self._client.run(_close_idle_workers, self._batch, on_error="ignore")
        log = logging.getLogger("distributed.client")
        was_disabled = log.disabled
        log.disabled = True  # or it logs a failure to reconnect
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled

    def _job_result(self, future: Any) -> JobResult:
        try:
            return JobResult(*future.result())
        except self._dask.KilledWorker:
            return JobResult({}, "every Dask worker that took it died")


def _do(batch_info: bytes, task: bytes, details: bytes) -> tuple[object, ...]:
    """On a Dask worker: check its software, then run one job in a process of this batch's."""
    batch, timeout, compared, wanted = json.loads(batch_info)
    if different := differences(wanted, versions(*compared)):
        raise InputError(f"a worker's software is not the same as here: {different}")
    with _idle_lock:
        ours = next((entry for entry in _idle if entry[0] == batch), None)
        if ours:
            _idle.remove(ours)
    _close_idle_workers("")
    worker = ours[2] if ours else Worker(task, timeout)
    job_result = worker.do(json.loads(details))
    with _idle_lock:
        _idle.append((batch, time.monotonic(), worker))
    return tuple(job_result)


def _close_idle_workers(batch: str) -> None:
    """End the idle processes of one batch, and any that have long been idle."""
    with _idle_lock:
        for entry in list(_idle):
            if entry[0] == batch or time.monotonic() > entry[1] + IDLE_SECONDS:
                _idle.remove(entry)
                entry[2].close()
