"""Runs the real game as ``watched_game.py`` does, but as on an M1 Mac with a Retina display.

The game's Cocoa window and pyglet's own loop for that chip run over ``appkit.py``, and draw on X11.
``key NAME [MODIFIER...]``, ``hold NAME``, ``move DX`` and ``drag DX`` give the window what pyglet's
view would, on a German keyboard. ``quit`` is what Cmd+Q and the Dock do, and ``fail`` makes the
next key raise.
"""

import importlib
import runpy
import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pyglet
from app import appkit, watched_game

pyglet.options.shadow_window = False

from pyglet.window import key, mouse  # noqa: E402

from climber.app.window import native  # noqa: E402

RETINA = 2
QUARTZ = runpy.run_path(str(Path(pyglet.__file__).parent / "libs" / "darwin" / "quartzkey.py"))
LETTERS = {letter: letter for letter in "abcdefghijklmnopqrstuvwx"}
GERMAN = {
    QUARTZ[f"QZ_{name}"]: character
    for name, character in (LETTERS | {"y": "z", "z": "y", "SEMICOLON": "ö", "MINUS": "ß"}).items()
}
X11_LOOP = pyglet.app.platform_event_loop
APPLICATION = appkit.Application(X11_LOOP)


class MacWindow(native.CocoaWindow):
    def __init__(self, *arguments, **options):
        with patch("pyglet.compat_platform", "darwin"), patch("platform.machine", lambda: "arm64"):
            importlib.reload(pyglet.app)  # so that pyglet chooses its loop
        pyglet.app.platform_event_loop.select_devices = X11_LOOP.select_devices
        super().__init__(*arguments, **options)

    def get_pixel_ratio(self):
        return RETINA

    def dispatch_events(self):
        if self._mapped and APPLICATION.timer:  # X11 calls this itself as it makes a window
            APPLICATION.nextEventMatchingMask_untilDate_inMode_dequeue_()

    def _recreate(self, changes):
        """Cocoa takes a new window's size in points."""
        if not self.fullscreen:
            self._width, self._height = RETINA * self._width, RETINA * self._height
        super()._recreate(changes)


class MacWatcher(watched_game.Watcher):
    def obey(self, request, argument):
        window, post = self.shell.window, APPLICATION.posted.append
        if request == "key":
            post(partial(self.tap, *argument.split()))
        elif request == "hold":
            post(partial(self.tap, argument, comes_up=False))
        elif request == "move":
            post(lambda: window.dispatch_event("on_mouse_motion", 9, 9, RETINA * int(argument), 0))
        elif request == "drag":
            drag = 9, 9, int(argument), 0, mouse.RIGHT, 0
            post(lambda: window.dispatch_event("on_mouse_drag", *drag))
        elif request == "quit":
            post(partial(APPLICATION.terminate_, None))
        elif request == "fail":
            window.push_handlers(on_key_press=lambda symbol, modifiers: 1 / 0)
        else:
            super().obey(request, argument)

    def tap(self, name, *held, comes_up=True):
        code, window = QUARTZ[f"QZ_{name}"], self.shell.window
        character = GERMAN.get(code, "")
        symbol = QUARTZ["keymap"].get(code) or QUARTZ["charmap"].get(character.upper())
        modifiers = sum(getattr(key, f"MOD_{each}") for each in held)
        changes = (appkit.KEY_DOWN, "on_key_press"), (appkit.KEY_UP, "on_key_release")
        for kind, event in changes[: 1 + comes_up]:
            APPLICATION.take_key(appkit.FLAGS_CHANGED if symbol == key.LCOMMAND else kind, code)
            window.dispatch_event(event, symbol, modifiers)


if __name__ == "__main__":
    darwin = appkit.darwin_library(APPLICATION, lambda: pyglet.app.platform_event_loop.nsapp_step())
    sys.modules["pyglet.libs.darwin"] = darwin
    sys.modules["pyglet.libs.darwin.cocoapy"] = darwin.cocoapy
    sys.modules["pyglet.libs.darwin.cocoapy.runtime"] = darwin.cocoapy.runtime
    key.MOD_ACCEL = key.MOD_COMMAND
    native.NativeWindow, native._mac_characters = MacWindow, GERMAN.copy
    watched_game.Watcher = MacWatcher
    watched_game.main()
