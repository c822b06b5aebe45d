"""The value of the setting ``body.model``: a shipped body's name, or a URDF with its text."""

import hashlib
import os
from pathlib import Path
from typing import Self

from climber.base.errors import InputError, located
from climber.base.files.reading import read_text
from climber.base.values import fold_word, show
from climber.body.shipped_models import SHIPPED_MODELS, shipped_text

MAX_BYTES = 256_000


class ModelFile(str):
    """A URDF's path. It keeps the file's text, so that settings say which body they mean.

    So a replay, a worker on another machine and a sweep's digest all have the body itself.
    """

    text: str

    def __new__(cls, path: str, text: str) -> Self:
        self = super().__new__(cls, path)
        self.text = text
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str(self), self.text)

    def __eq__(self, other: object) -> bool:
        return str.__eq__(self, other) is True and getattr(other, "text", self.text) == self.text

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __repr__(self) -> str:
        digest = hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:16]
        return f"ModelFile({str(self)!r}, {digest})"


def check_model(value: object, folder: Path | None = None, encoding: str | None = None) -> str:
    """A shipped body's name, or a ``ModelFile``. A relative path starts from ``folder``."""
    if isinstance(value, ModelFile):
        return value
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"must be {', '.join(SHIPPED_MODELS)} or a URDF's path, not {show(value)}")
    name = os.fspath(value)
    if fold_word(name) in SHIPPED_MODELS:
        return fold_word(name)
    path = Path(folder or "", os.path.expanduser(name)).absolute()  # noqa: PTH111 - never raises
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110 - never raises
        raise InputError(
            f"unknown body {name!r}; give {', '.join(SHIPPED_MODELS)} or a URDF's path"
        )
    from climber.body.links import merge_links

    text = read_text(path, "URDF", MAX_BYTES, encoding)
    with located(os.fspath(path)):
        merge_links(text)
    return ModelFile(os.path.realpath(path), text)  # one name, however the file was reached


def text_of(model: str) -> str:
    """The URDF of a value that ``check_model`` gave."""
    return model.text if isinstance(model, ModelFile) else shipped_text(model)
