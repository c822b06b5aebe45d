"""Drive laws that users write. Only ``law`` and ``load_laws`` bring one in: no data file can."""

import os
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, overload

import numpy as np

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE, read_text
from climber.base.terms import KEYJOINTS, Array
from climber.base.values import Word, fold_word, show
from climber.energy.laws import (
    BUILT_IN_LAWS,
    FALL,
    Delivery,
    Drive,
    Keyjoints,
    Law,
    known_laws,
    register_law,
    register_law_file,
)

MAX_BYTES = 1 * MEGABYTE
MOST_CHANGE = 100.0  # m/s in one tick: an outside force beyond this would tear the body apart
MOST_BUDGETED_CHANGE = 1e12  # m/s: its cost in joules must still be finite
ROUNDING = 1e-9  # of a budget, by which a law's own sums may pass it
DELIVERY = Word("delivery", [delivery.name.lower() for delivery in Delivery])

LawFunction = TypeVar("LawFunction", bound=Callable[[Keyjoints], Any])


@dataclass(frozen=True)
class _Checked:
    """A user's function as a ``Law.drive``, with checks on all that it returns.

    The name of this class is part of every stored digest of a user's law.
    """

    name: str
    function: Callable[[Keyjoints], Any]
    budgeted: bool
    file: str = field(compare=False)  # for messages: pickled code may lose its file's name

    def __call__(self, state: Keyjoints) -> Drive:
        # Copies, so that arithmetic in place cannot reach the simulation's own arrays.
        copies = Keyjoints._make(part if part is None else np.array(part) for part in state)
        try:
            with np.errstate(all="ignore"), redirect_stdout(sys.stderr):  # stdout is for results
                answer = self.function(copies)
        except (Exception, SystemExit) as error:
            cause = _error_text(error, self.file)
            raise InputError(f"law {self.name!r} raised {cause}") from error
        if isinstance(answer, Drive):
            return self._checked_drive(answer, state.budgets)
        changes = self._changes(answer)
        if not self.budgeted:
            return Drive(changes, np.zeros(4), np.zeros(4))
        # Given a launch, the joule law drives toward those velocities as far as the budgets allow.
        wanted = state.velocities + FALL + changes
        return BUILT_IN_LAWS["joule"].drive(state._replace(launch=wanted))

    def _checked_drive(self, drive: Drive, budgets: Array) -> Drive:
        """Check the result of a law that does its own accounts."""
        cancel = self._numbers("cancel", drive.cancel, (4,))
        pursue = self._numbers("pursue", drive.pursue, (4,))
        if min(cancel.min(), pursue.min()) < 0:
            raise InputError(f"law {self.name!r} spent less than no joules")
        over = cancel + pursue > budgets + ROUNDING * (1 + budgets)
        if self.budgeted and over.any():
            k = int(over.argmax())
            raise InputError(
                f"law {self.name!r} spent {cancel[k] + pursue[k]:.4g} J at {KEYJOINTS[k]}, whose "
                f"budget was {budgets[k]:.4g} J; return the changes alone to have them cut to fit"
            )
        return Drive(self._changes(drive.changes), cancel, pursue)

    def _changes(self, answer: object) -> Array:
        changes = self._numbers("changes", answer, (4, 3))
        limit = MOST_BUDGETED_CHANGE if self.budgeted else MOST_CHANGE
        if (most := np.abs(changes).max()) > limit:
            raise InputError(
                f"law {self.name!r} asked for {most:.3g} m/s in one tick, and the limit is "
                f"{limit:g}; it is probably unstable"
            )
        return changes

    def _numbers(self, what: str, answer: object, shape: tuple[int, ...]) -> Array:
        try:
            numbers = np.asarray(answer)
        except (ValueError, TypeError):
            numbers = np.asarray(None)
        wanted = f"law {self.name!r} must return {what} as an array of shape {shape}"
        if numbers.dtype.kind not in "fiu":
            raise InputError(f"{wanted}, not {'None' if answer is None else show(answer)}")
        if numbers.shape != shape:
            raise InputError(f"{wanted}, not {numbers.shape}")
        if not (finite := np.isfinite(numbers).reshape(4, -1).all(axis=1)).all():
            raise InputError(
                f"law {self.name!r} returned NaN or infinity in the {what} of "
                f"{KEYJOINTS[finite.argmin()]}; an offset, a velocity or a budget can be zero"
            )
        return np.array(numbers, dtype=float, order="C")


@overload
def law(
    function: LawFunction, /, *, name: str | None = None, delivery: str = "limbs"
) -> LawFunction: ...
@overload
def law(
    *, name: str | None = None, delivery: str = "limbs"
) -> Callable[[LawFunction], LawFunction]: ...
def law(function: Any = None, /, *, name: str | None = None, delivery: str = "limbs") -> Any:
    """Make a function a value of the setting ``drive.law``, under its own name by default.

    It takes ``Keyjoints``, and returns the (4, 3) changes of velocity that it wants in this tick.
    They are paid for out of the budgets, and cut to fit. To do its own accounts it returns a
    ``Drive``. With any ``delivery`` but ``limbs`` it pushes from outside, on no budget.
    """
    if function is None:
        return lambda function: law(function, name=name, delivery=delivery)
    if not callable(function):
        raise InputError(f"a law must be a function, not {show(function)}; name one with name=")
    word = fold_word(str(getattr(function, "__name__", "") if name is None else name))
    if not re.fullmatch(r"\w{1,64}", word):
        raise InputError(f"a law needs a name= of letters, digits and underscores, not {word!r}")
    delivered_by = Delivery[DELIVERY(delivery).upper()]
    file = Path(function.__code__.co_filename).name if hasattr(function, "__code__") else ""
    register_law(
        word, Law(_Checked(word, function, delivered_by is Delivery.LIMBS, file), delivered_by)
    )
    return function


def load_laws(path: str | os.PathLike[str], *, encoding: str | None = None) -> None:
    """Run a Python file for the laws that it declares. A file is run only once."""
    source = read_text(path, "law file", MAX_BYTES, encoding)
    register_law_file(Path(path).resolve(), lambda: _run_law_file(source, path))


def _run_law_file(source: str, path: str | os.PathLike[str]) -> None:
    file = Path(path).resolve()
    before = dict(known_laws())
    sys.path.append(str(file.parent))  # for its helpers; last, so that they shadow nothing
    # Not a module that could be imported, so that it travels to workers as code.
    module = type(sys)(f"<{file.stem}>")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid Python: {error.msg}") from None
    except InputError as cause:
        raise InputError(f"{path}: {cause}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: raised {_error_text(error, file.name)}") from error
    finally:
        del sys.modules[module.__name__]
    if all(before.get(name) is each for name, each in known_laws().items()):
        raise InputError(f"{path}: it declares no law; put @climber.lab.law above the function")


def _error_text(error: BaseException, file: str) -> str:
    """The error on one line, with the last line of the user's file in its traceback."""
    cause = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if not frames:
        return cause
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{cause} ({file or Path(last.filename).name}, line {last.lineno})"
