"""Cross-compiling PyBullet, which has no Windows wheel, from its source release with MinGW."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bootstrap.console import say
from bootstrap.failures import SetupError
from wine import prefix
from wine.steps import step

C_COMPILER = "x86_64-w64-mingw32-gcc-posix"
CPP_COMPILER = "x86_64-w64-mingw32-g++-posix"
FLAGS = ("-O1", "-w", "-DMS_WIN64", "-DNDEBUG")


def build(requirement: str, target: Path) -> None:
    """Make a folder with what PyBullet's Windows wheel would install."""
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        source = _fetch(requirement, Path(scratch))
        _compile(source, target / "pybullet.pyd")
        data = source / "examples" / "pybullet" / "gym" / "pybullet_data"
        shutil.copytree(data, target / data.name)
        metadata = target / f"{source.name}.dist-info"
        metadata.mkdir()
        shutil.copy(source / "PKG-INFO", metadata / "METADATA")


def _fetch(requirement: str, folder: Path) -> Path:
    """Download and unpack the source release, and return its folder."""
    download = ("-m", "pip", "download", "--quiet", "--no-deps", "--no-binary=pybullet")
    step("Fetching PyBullet's source", sys.executable, *download, "--dest", folder, requirement)
    [archive] = folder.glob("*.tar.gz")
    step("Unpacking it", "tar", "-xf", archive, "-C", folder)
    return folder / archive.name.removesuffix(".tar.gz")


def _compile(source: Path, module: Path) -> None:
    extension = _describe(source)
    say(f"Compiling PyBullet's {len(extension['sources'])} files (a few minutes) ...")
    includes = [prefix.PYTHON_HOME / "include", *map(prefix.linux_path, extension["include_dirs"])]
    flags = [*FLAGS, *extension["extra_compile_args"], *(f"-I{folder}" for folder in includes)]

    def compile_one(name: str) -> str:
        compiler = [C_COMPILER] if name.endswith(".c") else [CPP_COMPILER, "-fpermissive"]
        _run(source, *compiler, *flags, "-c", name, "-o", f"{name}.o")
        return f"{name}.o"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, extension["sources"]))
    libraries = [f"-l{name.lower()}" for name in extension["libraries"]]
    python = prefix.PYTHON_HOME / "libs" / "python311.lib"
    _run(source, CPP_COMPILER, "-shared", "-static", "-o", module, *objects, python, *libraries)


def _describe(source: Path) -> dict[str, list[str]]:
    """The sources, include folders, flags and libraries that ``setup.py`` lists for Windows."""
    script = Path(__file__).with_name("bullet_extension.py")
    answer = source / "extension.json"
    if prefix.run_python([prefix.windows_path(script), answer.name], source):
        raise SetupError("Reading PyBullet's setup.py failed; its own messages are above.")
    extension: dict[str, list[str]] = json.loads(answer.read_text(encoding="utf-8"))
    return extension


def _run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE)
    if done.returncode:
        raise SetupError(f"Compiling PyBullet failed:\n{os.fsdecode(done.stderr)}")
