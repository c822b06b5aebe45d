"""Grip models and fatigue models that users write."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from climber.base.declarations import declare
from climber.base.errors import InputError
from climber.base.terms import Array
from climber.lab.user_code.calling import call, file_of, name_of, numbers_of
from climber.sim.setting_groups.models import FatigueSettings, GripSettings

# For each kind: the built-in model's name, what a model returns, and the range that is cut to.
_KINDS = {
    "grip": (GripSettings.model, "limits", (1e-3, 100.0)),  # body weights
    "fatigue": (FatigueSettings.model, "reserves", (0.0, 1.0)),
}


@dataclass(frozen=True)
class _CheckedModel:
    """A user's function, with checks on what it returns. Stored digests cover this class's name."""

    kind: str
    name: str
    function: Callable[[Any], Any]
    file: str = field(compare=False)

    def __call__(self, state: Any) -> Array:
        who = f"{self.kind} model {self.name!r}"
        _, what, limits = _KINDS[self.kind]
        answer = call(who, self.function, state, self.file)
        numbers = numbers_of(who, what, answer, state.usual.shape)
        if not np.isfinite(numbers).all():
            raise InputError(f"{who} returned NaN or infinity in its {what}")
        return numbers.clip(*limits)


def grip_model(function: Any = None, /, *, name: str | None = None) -> Any:
    """Make a function a value of the setting ``grip.model``, under its own name by default.

    It takes a ``Contact``. For each of its ``directions`` it returns the most force, in body
    weights, that the limb may put on the hold along that direction.
    """
    return _declare("grip", function, name) if function else partial(grip_model, name=name)


def fatigue_model(function: Any = None, /, *, name: str | None = None) -> Any:
    """Make a function a value of the setting ``fatigue.model``, under its own name by default.

    It takes ``Muscles``, and returns the seven reserves after the tick.
    """
    return _declare("fatigue", function, name) if function else partial(fatigue_model, name=name)


def _declare(kind: str, function: Any, name: str | None) -> Any:
    word = name_of(f"{kind} model", function, name)
    if word == _KINDS[kind][0]:
        raise InputError(f"{word!r} is the built-in {kind} model; give yours another name")
    declare(kind, word, _CheckedModel(kind, word, function, file_of(function)))
    return function
