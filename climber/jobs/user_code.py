"""Sends users' laws and models to a worker with a task, as settings hold only their names."""

import pickle

from climber.base.declarations import Declarations, declaration_scope
from climber.base.errors import located
from climber.jobs.task import JsonObject, Task, pack


class TaskWithUserCode:
    """A task whose jobs know these declarations and no others.

    Each job gets a fresh copy, so one that keeps state cannot carry it into the next.
    """

    def __init__(self, task: Task, declarations: Declarations) -> None:
        self._task = task
        with located(", ".join(f"{kind} {name!r}" for kind, name in declarations)):
            self._declarations = pack(dict(declarations))

    def prepare(self) -> None:
        with declaration_scope(pickle.loads(self._declarations)):  # a failure stops the batch
            self._task.prepare()

    def __call__(self, job: JsonObject) -> JsonObject:
        with declaration_scope(pickle.loads(self._declarations)):
            return self._task(job)
