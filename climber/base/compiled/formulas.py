"""Marks the functions that compiled code may call. Marking one does not load the compiler."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from climber.base.terms import Array

Function = TypeVar("Function", bound=Callable[..., Any])


class Formula(NamedTuple):
    source: Callable[..., Any]
    inlined: bool


FORMULAS: dict[Callable[..., Any], Formula] = {}  # by what its callers see


def jitable(function: Function) -> Function:
    FORMULAS[function] = Formula(function, inlined=False)
    return function


def inline(function: Function) -> Function:
    FORMULAS[function] = Formula(function, inlined=True)
    return function


def scratch(*shape: int) -> Array:
    """Zeros on the stack, until the formula returns. Its one or two sizes must be constants."""
    return np.zeros(shape)
