"""Runs one call in another process, so that a window never waits for it."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

from climber.base.declarations import Declarations
from climber.base.errors import InputError
from climber.jobs.task import JobResult, JsonObject, error_result, pack
from climber.jobs.user_code import TaskWithUserCode
from climber.jobs.worker import Worker
from climber.sim.settings import Settings

T = TypeVar("T")
P = ParamSpec("P")

NICENESS = 5  # so that the window keeps its frame rate


class _Call:
    """A function with its arguments, as a task that runs at a low priority."""

    def __init__(self, call: Callable[[], object]) -> None:
        self._call = call

    def prepare(self) -> None:
        if sys.platform == "win32":
            import psutil

            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(NICENESS)

    def __call__(self, job: JsonObject) -> JsonObject:
        return {"value": self._call()}


class BackgroundCall(Generic[T]):
    """One call, started at once. Users' code that a ``Settings`` argument names goes with it."""

    def __init__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> None:
        self._job_result: JobResult | None = None
        self._worker: Worker | None = None
        self._cancelled = threading.Event()
        call = _Call(lambda: function(*args, **kwargs))
        given = (each for each in (*args, *kwargs.values()) if isinstance(each, Settings))
        user_code = {key: value for each in given for key, value in each.user_code.items()}
        threading.Thread(target=self._run, args=(call, user_code), daemon=True).start()

    @property
    def done(self) -> bool:
        """Whether the call has returned, failed or been cancelled."""
        return self._job_result is not None

    def result(self) -> T:
        """What the call returned. Raises ``InputError`` if it failed or is not done."""
        if self._job_result is None or self._job_result.error:
            raise InputError(self._job_result.error if self._job_result else "it is not done yet")
        value: T = self._job_result.result["value"]
        return value

    def cancel(self) -> None:
        """Kill the call's process, without waiting for it to end."""
        self._cancelled.set()
        if self._worker:
            threading.Thread(target=self._worker.close, daemon=True).start()

    def _run(self, call: _Call, user_code: Declarations) -> None:
        job_result = JobResult({}, "it was cancelled")
        try:
            self._worker = Worker(pack(TaskWithUserCode(call, user_code)), None)
            if not self._cancelled.is_set():
                job_result = self._worker.do({})
        except (InputError, RuntimeError) as error:
            job_result = job_result if self._cancelled.is_set() else error_result(error)
        finally:
            self._job_result = job_result
            if self._worker:
                self._worker.close()
