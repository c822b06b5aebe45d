"""What a runner is asked to do, and how that travels to a worker."""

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

Record: TypeAlias = dict[str, Any]  # of whatever JSON can hold

LONGEST_ERROR = 500  # characters


class Task(Protocol):
    """Sent once to each worker. It must hold all that it needs: a worker may share no disk."""

    def prepare(self) -> None:
        """Get ready. This is not timed, and an error in it stops the whole batch."""

    def __call__(self, job: Record) -> Record:
        """Do one job. An error in it fails that job alone."""


class Job(NamedTuple):
    key: int  # small, and the same whenever the batch is taken up again
    details: Record


class JobResult(NamedTuple):
    result: Record
    error: str = ""


def error_result(error: BaseException) -> JobResult:
    """The outcome of a job that raised."""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    printable = "".join(letter if letter.isprintable() else " " for letter in cause)
    return JobResult({}, " ".join(printable.split())[:LONGEST_ERROR] or type(error).__name__)


def is_users_own(module: ModuleType | None) -> bool:
    """Whether it is Python source that no installer would have put on another machine."""
    file = getattr(module, "__file__", None)
    if module is None or not isinstance(file, str) or not file.endswith(".py"):
        return False
    return not os.path.normcase(file).startswith(_installed_folders())


@cache
def _installed_folders() -> tuple[str, ...]:
    """With a separator at the end. They are slow to find, and wanted for every loaded module.

    One folder may go by several names: ``Lib`` and ``lib`` on Windows, or a link and its target.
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
