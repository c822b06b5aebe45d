"""Where Numba keeps the machine code, and under what names.

Files are named by their fingerprints, so that an edit recompiles only what it reaches, and copies
of Climber share them.
"""

import atexit
import os
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import platformdirs

from climber.base.compiled.fingerprint import fingerprint
from climber.base.compiled.jitables import Source
from climber.base.errors import InputError
from climber.base.files.writing import check_writable
from climber.base.source_digest import source_digest

KEPT_DAYS = 30  # since a function's machine code was last loaded
KEPT_VERSIONS = 12  # of one function: for other bodies, and other copies of Climber
_lock = threading.Lock()


def cache_root() -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("climber", False)
    return Path(root, "kernels")


@cache
def writable_folder() -> Path:
    """The cache, or if that cannot be written, a folder that lasts as long as this process."""
    try:
        (folder := cache_root()).mkdir(parents=True, exist_ok=True)
        check_writable(folder / "probe")  # on Windows, tempfile would try for hours
    except (OSError, InputError):
        folder = Path(tempfile.mkdtemp(), "kernels")
        folder.mkdir()
        atexit.register(shutil.rmtree, folder.parent, ignore_errors=True)
    return folder


def cached_keys(folder: Path) -> dict[str, Path]:
    """Those for which a folder has machine code, and the file of each."""
    with suppress(OSError):
        files = (path for path in folder.iterdir() if path.suffix == ".nbc")
        return {path.name.rpartition("-")[2].partition(".")[0]: path for path in files}
    return {}


def note_use(file: Path) -> None:
    """Keep some machine code from being pruned."""
    with suppress(OSError):
        os.utime(file)


def prune(folder: Path) -> None:
    """Delete the machine code that has long been unused, or that has many newer versions."""
    used = []
    for key, file in cached_keys(folder).items():
        with suppress(OSError):
            used.append((file.stat().st_mtime, file.name.rpartition("-")[0], key))
    versions: Counter[str] = Counter()
    for when, function, key in sorted(used, reverse=True):
        versions[function] += 1
        if versions[function] > KEPT_VERSIONS or time.time() - when > KEPT_DAYS * 24 * 3600:
            Locator(folder, key).delete()


def key_of(source: Source, variant: object = None) -> str:
    """The name of a function's machine code. ``variant`` is what else it is compiled for."""
    return fingerprint(source, f"{_compiler()} {variant}")


@cache
def _compiler() -> str:
    import numba

    config: Any = numba.config
    own = source_digest(
        *map(Path(__file__).with_name, ("linking.py", "numba_types.py", "structs.py"))
    )
    return f"{sys.version} {numba.__version__} {config.BOUNDSCHECK} {own}"


@dataclass
class Locator:
    """Tells Numba a function's place in the cache. Its methods are those that Numba asks for."""

    folder: Path
    key: str
    current: ClassVar["Locator"]

    @classmethod
    def from_function(cls, function: Source, file: str) -> "Locator":
        return cls.current

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.key

    def get_disambiguator(self) -> str:
        return self.key

    def delete(self) -> None:
        for path in self.folder.glob(f"*-{self.key}.*"):
            with suppress(OSError):
                path.unlink()


def cached_dispatcher(source: Source, locator: Locator, **options: Any) -> Any:
    """``numba.njit(cache=True)``, with the machine code kept at the locator's place."""
    import numba

    from climber.base.compiled.linking import CallerPipeline

    options["pipeline_class"] = CallerPipeline
    config: Any = numba.config
    with _lock:  # the setting is the whole process's, and Numba reads it as it decorates
        Locator.current = locator
        usual = config.CACHE_LOCATOR_CLASSES
        config.CACHE_LOCATOR_CLASSES = f"{__name__}.{Locator.__name__}"
        try:
            return numba.njit(cache=True, **options)(source)
        finally:
            config.CACHE_LOCATOR_CLASSES = usual
