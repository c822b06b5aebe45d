"""A private X server, and a player who sits at it with a mouse and a keyboard."""

import ctypes
import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
PATIENCE = 30  # s for anything but loading
LOADING_PATIENCE = 300  # s: a cold start compiles the physics
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 2, 3, 4, 5


@contextmanager
def x_server(*options):
    """Start Xvfb on a display of its own choosing, and give that display's name."""
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1400x900x24", "-noreset"]
    server = subprocess.Popen(
        [*command, "-nolisten", "tcp", *options], pass_fds=[writer], stderr=subprocess.DEVNULL
    )
    os.close(writer)
    try:
        with os.fdopen(reader) as announcement:
            number = announcement.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):  # an idle server can sleep through the signal
            server.wait(2)
        server.kill()
        server.wait()


def set_dpi(display, dpi):
    """Announce the screen's resolution, as a desktop's scaling setting does."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    root, text = x11.XDefaultRootWindow(connection), f"Xft.dpi: {dpi}\n".encode()
    resource_manager, string = 23, 31  # predefined atoms
    x11.XChangeProperty(connection, root, resource_manager, string, 8, 0, text, len(text))
    x11.XCloseDisplay(connection)


def count(picture, colour):
    """The pixels of about this colour."""
    return int((np.abs(picture - np.array(colour) * 255).sum(2) < 20).sum())


class Seat:
    """The game in its own process, played through xdotool."""

    def __init__(self, display, wall, folder, *more, program="watched_game.py"):
        self.folder = Path(folder)
        self.env = os.environ | {
            "DISPLAY": display,
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")]),
            "XDG_CONFIG_HOME": str(folder),
            "CLIMBER_HOME": str(self.folder / "home"),
        }
        reader, writer = os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name(program), wall, str(writer), *more],
            env=self.env,
            stdin=subprocess.PIPE,
            pass_fds=[writer],
            text=True,
        )
        os.close(writer)
        self._answers = os.fdopen(reader)

    def __enter__(self):
        try:
            self.first = self.ask()
            self.window = str(self.first.window)
            self.until(lambda state: not state.loading, LOADING_PATIENCE)
            self.xdotool("windowfocus", "--sync", self.window)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()
        self._answers.close()

    def ask(self, request="state"):
        print(request, file=self.process.stdin, flush=True)
        assert select.select([self._answers], [], [], LOADING_PATIENCE)[0], "the game froze"
        answer = self._answers.readline()
        assert answer, "the game stopped"
        return SimpleNamespace(**json.loads(answer))

    def state(self):
        """The state once every event sent so far has been handled."""
        self.ask()
        return self.ask()

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition(state := self.ask()):
            assert time.monotonic() < deadline, f"still waiting, in {state}"
        return state

    def after_ticks(self, ticks):
        start = self.state().tick
        return self.until(lambda state: state.tick >= start + ticks)

    def picture(self):
        path = self.folder / "picture.bmp"
        self.ask()
        self.ask(f"picture {path}")
        with Image.open(path) as image:
            return np.asarray(image).astype(int)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=PATIENCE)

    def press(self, *keys):
        self.xdotool("key", *keys)
        return self.state()

    @contextmanager
    def holding(self, key):
        self.xdotool("keydown", key)
        try:
            yield
        finally:
            self.xdotool("keyup", key)

    def point(self, x, y):
        self.xdotool("mousemove", "--window", self.window, round(x), round(y))

    def point_at(self, place):
        """Follow a hold or a point with the mouse until the camera has stopped carrying it away."""
        if not isinstance(place, str):
            self.ask(f"watch {list(map(float, place))}")

        def pixel_in(state):
            return state.pixels[place] if isinstance(place, str) else state.watched_pixels[0]

        while True:
            pixel = pixel_in(self.ask())
            self.point(*pixel)
            if np.allclose(pixel, pixel_in(self.state()), atol=2):
                return

    def click(self, button, hold):
        self.point_at(hold)
        self.xdotool("click", button)

    def scene(self, name):
        """Wait for a scene to be on top and ready."""
        return self.until(lambda state: state.scene == name and not state.loading, LOADING_PATIENCE)

    def choose(self, name):
        """Click a menu's control."""
        self.point(*self.until(lambda state: name in state.controls).controls[name])
        self.xdotool("click", LEFT)
        return self.state()

    def tap(self, *buttons):
        """Press a gamepad's buttons in turn."""
        for button in buttons:
            self.ask(f"pad {button} 1")
            self.ask(f"pad {button} 0")
        return self.state()

    def reads(self, words):
        """Wait for a text on the screen."""
        return self.until(lambda state: any(words in text for text in state.texts))

    def focus_elsewhere(self):
        search = ["xdotool", "search", "--maxdepth", "0", "--name", ""]
        found = subprocess.run(search, env=self.env, capture_output=True, text=True)
        self.xdotool("windowfocus", "--sync", found.stdout.split()[0])

    def resize(self, width, height):
        self.xdotool("windowsize", self.window, width, height)
        return self.until(lambda state: state.size == [width, height])
