"""Setting up Wine and the Windows build. A step that is already done is not done again."""

import json
import platform
import shutil
import sys
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bootstrap.console import say
from bootstrap.failures import SetupError
from bootstrap.places import ROOT
from bootstrap.programs import install, is_installed
from wine import bullet, prefix
from wine.steps import step

DEBIAN_PACKAGES = (
    "wine",
    "wine64",
    "g++-mingw-w64-x86-64-posix",
    "python3-pip",
    "xvfb",
    "xauth",
    "x11-xkb-utils",  # this and xdotool switch keyboard layouts
    "xdotool",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "fonts-dejavu-core",
)
PREFIX_SETTINGS = (
    ("winecfg", "-v", "win10"),
    # Wine then draws title bars, and drags windows in a loop of its own, as Windows does.
    ("reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", "Managed", "/d", "N", "/f"),
)
PYTHON_VERSION = "3.11"
EXTRA_LIBRARIES = (
    "colorama",  # pytest and tqdm need it only on Windows, so pip on Linux leaves it out
    "pip",
    "setuptools",  # for PyBullet's setup.py
)
# Apart from the other libraries, so that a change to them does not cost a new compile.
BULLET_BUILD = prefix.DRIVE / "PyBullet"


def install_wine() -> None:
    """With the compiler and the virtual screen."""
    if not shutil.which("dpkg-query") or platform.machine() != "x86_64":
        raise SetupError("The tests under Wine need Debian on x86-64.")
    if wanted := [package for package in DEBIAN_PACKAGES if not is_installed(package)]:
        install(wanted)


def set_up() -> None:
    """Bring the Windows build up to date with ``pyproject.toml``."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    libraries = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    [pybullet] = [name for name in libraries if name.startswith("pybullet")]
    libraries.remove(pybullet)
    libraries += EXTRA_LIBRARIES

    _once(prefix.PREFIX, str(PREFIX_SETTINGS), _make_prefix)
    _once(prefix.PYTHON_HOME, PYTHON_VERSION, _install_python)
    _restore_tkinter()
    _once(prefix.SITE_PACKAGES, "\n".join(libraries), partial(_install_libraries, libraries))
    build_bullet = partial(bullet.build, pybullet, BULLET_BUILD)
    _once(BULLET_BUILD, f"{pybullet} for Python {PYTHON_VERSION}", build_bullet)
    search_path = prefix.windows_path(BULLET_BUILD)
    (prefix.SITE_PACKAGES / "pybullet.pth").write_text(search_path, encoding="ascii")


def _once(folder: Path, recipe: str, make: Callable[[], None]) -> None:
    """Make a folder afresh, unless it has been finished to the same recipe."""
    finished = folder / "finished"
    if finished.exists() and finished.read_text(encoding="utf-8") == recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    make()
    finished.write_text(recipe, encoding="utf-8")


def _make_prefix() -> None:
    say("Making a Wine prefix ...")
    for command in PREFIX_SETTINGS:
        if prefix.run(command, prefix.CACHE):
            raise SetupError("Making a Wine prefix failed; Wine's own messages are above.")


def _install_python() -> None:
    conda = shutil.which("micromamba")
    if not conda:
        raise SetupError("Windows' Python is fetched with micromamba. Install it, and try again.")
    channel = ("--override-channels", "--channel", "conda-forge", "--platform", "win-64")
    step(
        f"Installing Python {PYTHON_VERSION} for Windows from conda-forge",
        *(conda, "create", "--yes", "--quiet", *channel, "--prefix", str(prefix.PYTHON_HOME)),
        f"python={PYTHON_VERSION}",
    )
    # micromamba puts pip in Linux's place, and to Wine that folder has the same name as Lib.
    shutil.rmtree(prefix.PYTHON_HOME / "lib", ignore_errors=True)


def _restore_tkinter() -> None:
    """Linux's micromamba writes a longer path into this DLL, which then does not load."""
    [record] = (prefix.PYTHON_HOME / "conda-meta").glob("python-3*.json")
    package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
    name = Path("DLLs", "_tkinter.pyd")
    if (package / name).exists():  # the package cache may have been cleaned since
        shutil.copyfile(package / name, prefix.PYTHON_HOME / name)


def _install_libraries(libraries: list[str]) -> None:
    wheels = ("--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:")
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts")
    what = "Installing the libraries for Windows (about a minute)"
    step(what, *pip, *wheels, "--target", prefix.SITE_PACKAGES, *libraries)
