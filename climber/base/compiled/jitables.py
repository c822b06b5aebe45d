"""Marks the functions that compiled code may call."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from climber.base.terms import Array

Source: TypeAlias = Callable[..., Any]
Function = TypeVar("Function", bound=Source)


class Jitable(NamedTuple):
    source: Source
    inlined: bool = False
    allocates: bool = False


JITABLES: dict[Source, Jitable] = {}  # by what its callers see
# Held while they are made known to Numba, which fails for good if two threads give it the same one.
REGISTERING = threading.Lock()


def jitable(function: Function) -> Function:
    JITABLES[function] = Jitable(function)
    return function


def inline(function: Function) -> Function:
    JITABLES[function] = Jitable(function, inlined=True)
    return function


def full_name(source: Source) -> str:
    return f"{source.__module__}.{source.__name__}"


def scratch(*shape: int) -> Array:
    """Zeros on the stack, until the function returns. Its one or two lengths must be constants."""
    return np.zeros(shape)
