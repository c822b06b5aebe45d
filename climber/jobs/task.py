"""Tasks, jobs and their results, and the pickling that sends a task to a worker."""

import os
import pickle
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol, TypeAlias

import cloudpickle

from climber.base.errors import InputError

JsonObject: TypeAlias = dict[str, Any]

LONGEST_ERROR = 500  # characters


class Task(Protocol):
    """The code and data that all of a batch's jobs share. It is sent once to each worker.

    It must hold all that it needs, as a worker may share no disk with the caller.
    """

    def prepare(self) -> None:
        """Get ready. This is not timed, and an error in it stops the whole batch."""

    def __call__(self, job: JsonObject) -> JsonObject:
        """Do one job. An error in it fails that job alone."""


class Job(NamedTuple):
    """One unit of a batch's work. Its details are the argument of the task."""

    key: int  # a small index, which is the same when the batch is resumed
    details: JsonObject


class JobResult(NamedTuple):
    """What a task returned for a job, or else one line that says why it failed."""

    result: JsonObject
    error: str = ""


def error_result(error: BaseException) -> JobResult:
    """The result of a job that raised: the error as one short, printable line."""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    printable = "".join(letter if letter.isprintable() else " " for letter in cause)
    return JobResult({}, " ".join(printable.split())[:LONGEST_ERROR] or type(error).__name__)


def is_users_own(module: ModuleType | None) -> bool:
    """Whether a module is the user's own source file, which another machine would lack."""
    file = getattr(module, "__file__", None)
    if module is None or not isinstance(file, str) or not file.endswith(".py"):
        return False
    return not os.path.normcase(file).startswith(_installed_folders())


@cache
def _installed_folders() -> tuple[str, ...]:
    """The folders of Python, its libraries and Climber, each ending in a separator.

    One folder may have several names: ``Lib`` and ``lib`` on Windows, or a link and its target.
    """
    installed = (
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parents[1]),
    )
    names = {*installed, *map(os.path.realpath, installed)}
    return tuple(os.path.normcase(Path(folder, "_"))[:-1] for folder in names)


def pack(thing: object) -> bytes:
    """Pickle, with the code of the user's own modules rather than their names."""
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if name not in already and is_users_own(module) and module.__name__ == name
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(thing))
    except (pickle.PicklingError, TypeError, RecursionError) as error:
        raise InputError(f"it cannot be sent to a worker: {error}") from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
