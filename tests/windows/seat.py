"""A player at a Windows desktop. All input goes through ``SendInput`` and window messages."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
from app.desktop import LEFT, LOADING_PATIENCE, PATIENCE, ROOT, Seat
from windows import user32

SMALL = [640, 480]  # a quarter of the pixels for a software driver to fill
# The scan code and the virtual key of each, on a US keyboard.
KEYS = {
    **{"w": (0x11, 0x57), "r": (0x13, 0x52), "q": (0x10, 0x51)},
    **{"ctrl": (0x1D, 0xA2), "shift": (0x2A, 0xA0), "alt": (0x38, 0xA4), "altgr": (0x138, 0xA5)},
    **{"Escape": (0x01, 0x1B), "F1": (0x3B, 0x70), "F4": (0x3E, 0x73), "F11": (0x57, 0x7A)},
}


def wait_for(find, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (found := find()):
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.05)
    return found


def start(folder, *arguments):
    """Start Python on this checkout, with the player's files in a folder."""
    path = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    env = os.environ | {"PYTHONPATH": path, "CLIMBER_HOME": str(folder / "home")}
    return subprocess.Popen([sys.executable, *arguments], env=env)


def window_of(process):
    def find():
        assert process.poll() is None, "the game stopped"
        # A virtual environment's python.exe only starts the real one.
        children = [child.pid for child in psutil.Process(process.pid).children()]
        return user32.Window.shown_by([process.pid, *children])

    return wait_for(find, LOADING_PATIENCE)


class WindowsSeat(Seat):
    """A key is a name in ``KEYS``, or a scan code and a virtual key."""

    def __init__(self, wall, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(LOADING_PATIENCE)
            program = Path(__file__).with_name("watched_game.py")
            self.process = start(folder, program, wall, str(server.getsockname()[1]))
            self._connection, _ = server.accept()
        self._answers = self._connection.makefile("rb")

    def __enter__(self):
        try:
            self._connection.settimeout(LOADING_PATIENCE)
            self.until(lambda state: not state.loading, LOADING_PATIENCE)
            self._connection.settimeout(PATIENCE)
            self.window = window_of(self.process)
            self.window.focus()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        super().__exit__()
        self._connection.close()

    def ask(self, request="state"):
        self._connection.sendall(f"{request}\n".encode())
        try:
            answer = self._answers.readline()
        except TimeoutError:
            raise AssertionError("the game froze") from None
        assert answer, "the game stopped"
        return SimpleNamespace(**json.loads(answer))

    def press(self, *keys):
        for key in keys:
            with self.holding(key):
                pass
        return self.state()

    @contextmanager
    def holding(self, key):
        user32.set_key(*KEYS.get(key, key), down=True)
        try:
            yield
        finally:
            user32.set_key(*KEYS.get(key, key), down=False)

    @contextmanager
    def holding_button(self, button):
        user32.set_button(button, down=True)
        try:
            yield
        finally:
            user32.set_button(button, down=False)

    def point(self, x, y):
        user32.move_mouse_to(*self.window.on_screen(x, y))

    def click(self, button, hold):
        self.point_at(hold)
        with self.holding_button(button):
            pass

    def choose(self, name):
        self.point(*self.until(lambda state: name in state.controls).controls[name])
        with self.holding_button(LEFT):
            pass
        return self.state()

    def resize(self, width, height):
        self.window.resize(width, height)
        return self.until(lambda state: state.size == [width, height])
