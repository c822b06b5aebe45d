"""A checkout whose set-up has got as far as PyBullet. It borrows this Python's libraries."""

import os
import shutil
import site
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

import psutil

from samples import ROOT

PATIENCE = 120  # s


def make_venv(folder):
    """An empty virtual environment: its Python, and its site-packages."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    return shutil.which("python", path=paths["scripts"]), Path(paths["purelib"])


class Checkout:
    def __init__(self, folder):
        self.root = folder / "Иван Łukasz" / "my game"
        for name in ("bootstrap", "climber", "models", "walls"):
            shutil.copytree(ROOT / name, self.root / name)
        for name in ("play.py", "pyproject.toml"):
            shutil.copy(ROOT / name, self.root)
        self.bare_python, _ = make_venv(folder / "bare")
        _, libraries = make_venv(self.home)
        engine = os.fspath(metadata.distribution("pybullet").locate_file(""))  # apart under Wine
        borrow = f"import sys; sys.path += {[*site.getsitepackages(), engine]!a}\n"
        (libraries / "borrowed.pth").write_text(borrow, encoding="ascii")
        self.libraries = libraries
        (self.home / "finished").touch()
        dropped = ("PIP_", "PYTHONPATH", "DISPLAY")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(dropped)}
        self.env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "NO_PROXY": "127.0.0.1"}

    @property
    def home(self):
        return self.root / ".venv-climber"

    def move(self, name):
        self.root = self.root.rename(self.root.with_name(name))

    def require_from(self, port):
        """Add a library that is not installed, and must come from an index on this port."""
        path = self.root / "pyproject.toml"
        text = path.read_text(encoding="utf-8")
        text = text.replace("\ndependencies = [", '\ndependencies = ["not-installed>=1,<2",')
        path.write_text(text, encoding="utf-8")
        del self.env["PIP_NO_INDEX"]
        self.env |= {"PIP_INDEX_URL": f"http://127.0.0.1:{port}/", "PIP_RETRIES": "1"}
        self.env["PIP_TIMEOUT"] = str(PATIENCE)

    @contextmanager
    def playing(self, *arguments):
        """play.py's process, started from a Python with no libraries."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.bare_python, self.root / "play.py", *arguments]
        with subprocess.Popen(
            command, env=self.env, encoding="utf-8", errors="replace", **pipes
        ) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    for child in psutil.Process(process.pid).children(recursive=True):
                        with suppress(psutil.NoSuchProcess):
                            child.kill()
                    process.kill()

    def play(self, *arguments):
        """play.py's exit status, stdout and stderr."""
        with self.playing(*arguments) as process:
            out, err = process.communicate(timeout=PATIENCE)
        return process.returncode, out, err

    def set_up(self):
        """What the set-up alone says, when it succeeds."""
        command = [self.bare_python, "-m", "bootstrap"]
        done = subprocess.run(command, cwd=self.root, env=self.env, input=b"", capture_output=True)
        assert done.returncode == 0, done.stderr
        assert self.home in Path(os.fsdecode(done.stdout)).parents
        return done.stderr.decode(errors="replace")

    def command(self, *arguments):
        """What the environment's `climber` command prints, outside the checkout."""
        folder = self.home / ("Scripts" if sys.platform == "win32" else "bin")
        command = [shutil.which("climber", path=folder), *arguments]
        env = self.env | {"PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(
            command, cwd=self.root.parent, env=env, input=b"", capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()


@contextmanager
def closed_port():
    """A port that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@contextmanager
def silent_index(checkout):
    """Make pip wait for ever. Gives a function that returns pip's connection once it is made."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        checkout.require_from(server.getsockname()[1])
        yield lambda: server.accept()[0]


def is_dropped(connection):
    """Whether the other end goes away, as it does when pip is stopped."""
    connection.settimeout(20)
    with connection:
        try:
            while connection.recv(4096):
                pass
        except OSError as error:
            return isinstance(error, ConnectionError)
    return True


def until(look):
    """The first true thing that ``look`` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.1)
    return found
