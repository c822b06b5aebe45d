"""Sends users' drive laws to a worker with a task, as settings hold only a law's name."""

import pickle
from collections.abc import Mapping

from climber.base.errors import located
from climber.energy.laws import Law, law_scope
from climber.jobs.task import JsonObject, Task, pack


class TaskWithLaws:
    """A task whose jobs know these users' laws and no others.

    Each job gets a fresh copy, so a law that keeps state cannot carry it into the next.
    """

    def __init__(self, task: Task, laws: Mapping[str, Law]) -> None:
        self._task = task
        with located(f"law {', '.join(map(repr, laws))}"):
            self._laws = pack(dict(laws))

    def prepare(self) -> None:
        with law_scope(pickle.loads(self._laws)):  # a law that cannot load here stops the batch
            self._task.prepare()

    def __call__(self, job: JsonObject) -> JsonObject:
        with law_scope(pickle.loads(self._laws)):
            return self._task(job)
