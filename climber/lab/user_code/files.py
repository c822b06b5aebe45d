"""Runs a user's Python file, for the laws and models that it declares."""

import os
import sys
from pathlib import Path

from climber.base.declarations import run_once
from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE, read_text
from climber.lab.user_code.calling import error_text

MAX_BYTES = 1 * MEGABYTE


def load_laws(path: str | os.PathLike[str], *, encoding: str | None = None) -> None:
    """Run a Python file for the laws and models that it declares. A file is run only once."""
    source = read_text(path, "law file", MAX_BYTES, encoding)
    if not run_once(Path(path).resolve(), lambda: _run(source, path)):
        raise InputError(
            f"{path}: it declares no law; put @climber.lab.law above the function, "
            "or @climber.lab.grip_model or @climber.lab.fatigue_model"
        )


def _run(source: str, path: str | os.PathLike[str]) -> None:
    file = Path(path).resolve()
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
        raise InputError(f"{path}: raised {error_text(error, file.name)}") from error
    finally:
        del sys.modules[module.__name__]
