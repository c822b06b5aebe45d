"""A process that does one job at a time, so that a crash or a hang costs that job alone.

It is a plain child on a pair of pipes. Unlike multiprocessing's, it never runs the user's main
script again, can be started by a Dask worker, and ends by itself if its parent is killed.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from climber.base.errors import InputError
from climber.jobs.task import JobResult, JsonObject, Task, error_result

ATTEMPTS = 3  # at a job whose process dies, which may be no fault of the job
# The workers fill the cores, and a sum must not depend on how many threads shared it.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_BROKEN_PIPE = (EOFError, OSError, ValueError, pickle.UnpicklingError)
# Ctrl-C is for the parent, or it would look like a crash.
_OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    _OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP = {"process_group": 0}


class Worker:
    """The parent's handle on a child process. One thread at a time may use it; any may close it."""

    def __init__(self, task: bytes, timeout: float | None) -> None:
        self._task = task
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def do(self, job: JsonObject) -> JobResult:
        """Run one job, starting the process if need be. A crash is retried, but not a timeout."""
        for _ in range(ATTEMPTS):
            process = self._process or self._start()
            timed_out = threading.Event()
            timer = threading.Timer(self._timeout or 0, _kill_at_timeout, (process, timed_out))
            if self._timeout:
                timer.start()
            try:
                return JobResult(*_request(process, job))
            except _BROKEN_PIPE:
                self._process = None
                ending = _end_process(process)
            finally:
                timer.cancel()
            if timed_out.is_set():
                return JobResult({}, f"stopped at the time limit of {self._timeout:g} s")
        return JobResult({}, f"its process died {ATTEMPTS} times, {ending}")

    def close(self) -> None:
        """Kill the process. The worker cannot be used again."""
        with self._starting:
            self._closed = True
        if process := self._process:
            _end_process(process)

    def _start(self) -> subprocess.Popen[bytes]:
        path = os.pathsep.join(folder or os.curdir for folder in sys.path)
        for _ in range(ATTEMPTS):
            with self._starting:
                if self._closed:
                    raise RuntimeError("this worker is closed")
                self._process = process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # pythonw has none
                    env=os.environ | _ONE_THREAD | {"PYTHONPATH": path},
                    **_OWN_GROUP,
                )
            try:
                _, cause = _request(process, self._task)
            except _BROKEN_PIPE:
                cause = f"its process died, {_end_process(process)}"
                continue
            if not cause:
                return process
            _end_process(process)
            break
        self._process = None
        raise InputError(f"a worker could not start: {cause}")


def _request(process: subprocess.Popen[bytes], message: object) -> Any:
    """Send a message to the child, and wait for its reply."""
    assert process.stdin is not None
    assert process.stdout is not None
    _send(process.stdin, message)
    return pickle.load(process.stdout)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _kill_at_timeout(process: subprocess.Popen[bytes], timed_out: threading.Event) -> None:
    timed_out.set()
    process.kill()


def _end_process(process: subprocess.Popen[bytes]) -> str:
    """End a process, and say how it ended."""
    process.kill()
    status = process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
    if status > 0xFFFF:  # Windows' code for a crash, which is known by its hexadecimal form
        return f"with exit status {status:#x}"
    return f"of signal {-status}" if status < 0 else f"with exit status {status}"


def _serve() -> None:
    """The child's main loop. The first message is the task, and each later one is a job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move to descriptors of their own, out of the way of a job that prints or reads.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    task: Task | None = None
    while True:
        message = inbox.get()
        try:
            if task is None:
                task = pickle.loads(message)
                task.prepare()
                job_result = JobResult({})
            else:
                job_result = JobResult(task(message))
        except (Exception, SystemExit) as error:
            job_result = error_result(error)
        with suppress(OSError):  # the reply must go even if nobody reads what the job printed
            sys.stdout.flush()
        with suppress(OSError):  # the parent has gone, and the listener is about to notice
            _send(replies, tuple(job_result))


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[Any]) -> None:
    """Queue the parent's messages, and exit at once when its pipe closes, even during a job."""
    with suppress(*_BROKEN_PIPE):
        while True:
            inbox.put(pickle.load(requests))
    os._exit(0)


if __name__ == "__main__":
    _serve()
