"""Drive laws that users write."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

import numpy as np

from climber.base.declarations import declare
from climber.base.errors import InputError
from climber.base.terms import KEYJOINTS, Array
from climber.base.values import Word
from climber.energy.laws import (
    BUILT_IN_LAWS,
    FALL,
    Delivery,
    Drive,
    Keyjoints,
    Law,
)
from climber.lab.user_code.calling import call, file_of, name_of, numbers_of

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
    file: str = field(compare=False)

    def __call__(self, state: Keyjoints) -> Drive:
        answer = call(f"law {self.name!r}", self.function, state, self.file)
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
        numbers = numbers_of(f"law {self.name!r}", what, answer, shape)
        if not (finite := np.isfinite(numbers).reshape(4, -1).all(axis=1)).all():
            raise InputError(
                f"law {self.name!r} returned NaN or infinity in the {what} of "
                f"{KEYJOINTS[finite.argmin()]}; an offset, a velocity or a budget can be zero"
            )
        return numbers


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
    word = name_of("law", function, name)
    delivered_by = Delivery[DELIVERY(delivery).upper()]
    if word in BUILT_IN_LAWS:
        raise InputError(f"{word!r} is a built-in law; give yours another name")
    checked = _Checked(word, function, delivered_by is Delivery.LIMBS, file_of(function))
    declare("law", word, Law(checked, delivered_by))
    return function
