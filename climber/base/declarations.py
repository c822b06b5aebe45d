"""The table of what users' code has declared: drive laws, grip models and fatigue models.

Settings hold only a name, so no data file can bring code in.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

Declarations: TypeAlias = Mapping[tuple[str, str], Any]  # by kind and name

# The setting that names each kind.
KINDS = {"drive.law": "law", "grip.model": "grip", "fatigue.model": "fatigue"}

_declared: dict[tuple[str, str], Any] = {}
_files: set[Path] = set()  # those that have been run for what they declare


def declare(kind: str, name: str, value: object) -> None:
    """Add one, or replace that of the same kind and name."""
    _declared[kind, name] = value


def declared(kind: str) -> dict[str, Any]:
    """Those of one kind, by name."""
    return {name: value for (its, name), value in _declared.items() if its == kind}


def named_by(settings: Iterable[tuple[str, object]]) -> Declarations:
    """Those that some settings' keys and values name. A built-in name has no declaration."""
    wanted = ((KINDS[key], str(name)) for key, name in settings if key in KINDS)
    return {each: _declared[each] for each in wanted if each in _declared}


def run_once(file: Path, run: Callable[[], None]) -> bool:
    """Call ``run``, unless it has already succeeded for the file. False if it declares nothing."""
    if file not in _files:
        before = _declared.copy()
        run()
        if all(before.get(key) is value for key, value in _declared.items()):
            return False
        _files.add(file)
    return True


@contextmanager
def declaration_scope(declarations: Declarations | None = None) -> Iterator[None]:
    """Inside the block there are only these, and any that the block declares.

    The earlier ones come back when it ends. A scope covers every thread of the process.
    """
    outer = _declared.copy(), _files.copy()
    _replace(declarations or {}, set())
    try:
        yield
    finally:
        _replace(*outer)


def _replace(declarations: Declarations, files: set[Path]) -> None:
    _declared.clear()
    _declared.update(declarations)
    _files.clear()
    _files.update(files)
