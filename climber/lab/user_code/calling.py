"""Calls a user's function, so that whatever goes wrong in it is one line that names the cause."""

import re
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.base.values import fold_word, show


def name_of(what: str, function: object, name: str | None) -> str:
    """The checked name under which a function is declared. ``what`` is such as "law"."""
    if not callable(function):
        raise InputError(f"a {what} must be a function, not {show(function)}; name one with name=")
    word = fold_word(str(getattr(function, "__name__", "") if name is None else name))
    if not re.fullmatch(r"\w{1,64}", word):
        raise InputError(f"a {what} needs a name= of letters, digits and underscores, not {word!r}")
    return word


def file_of(function: Callable[..., Any]) -> str:
    """For messages, as pickled code may lose its file's name."""
    return Path(function.__code__.co_filename).name if hasattr(function, "__code__") else ""


def call(who: str, function: Callable[[Any], Any], state: Any, file: str) -> Any:
    """``state`` is a named tuple. Its arrays are copied, so that the function may change them."""
    copies = state._make(np.array(part) if isinstance(part, np.ndarray) else part for part in state)
    try:
        with np.errstate(all="ignore"), redirect_stdout(sys.stderr):  # stdout is for results
            return function(copies)
    except (Exception, SystemExit) as error:
        raise InputError(f"{who} raised {error_text(error, file)}") from error


def numbers_of(who: str, what: str, answer: object, shape: tuple[int, ...]) -> Array:
    """An answer as an array of floats, which must have a shape."""
    try:
        numbers = np.asarray(answer)
    except (ValueError, TypeError):
        numbers = np.asarray(None)
    wanted = f"{who} must return {what} as an array of shape {shape}"
    if numbers.dtype.kind not in "fiu":
        raise InputError(f"{wanted}, not {'None' if answer is None else show(answer)}")
    if numbers.shape != shape:
        raise InputError(f"{wanted}, not {numbers.shape}")
    return np.array(numbers, dtype=float, order="C")


def error_text(error: BaseException, file: str) -> str:
    """The error on one line, with the last line of the user's file in its traceback."""
    cause = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if not frames:
        return cause
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{cause} ({file or Path(last.filename).name}, line {last.lineno})"
