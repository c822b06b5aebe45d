"""A stand-in for as much of AppKit as pyglet's event loop and the game's window call on."""

# ruff: noqa: N802 - the names are Objective-C's

import ctypes
import os
from types import SimpleNamespace
from unittest.mock import MagicMock

KEY_DOWN, KEY_UP, FLAGS_CHANGED = 10, 11, 12
TERMINATED = 70  # the exit status of a process that AppKit has ended, with no clean-up


class Application:
    """NSApp. Its events come from X11, and from ``posted``."""

    def __init__(self, x11_loop):
        self._x11_loop, self._running = x11_loop, False
        self._event = self.timer = None
        self.delegate_methods = {}
        self.posted = []

    def __getattr__(self, selector):
        assert not selector.startswith("nextEvent"), "to fetch events by hand is broken on an M1"
        return MagicMock(return_value=None)

    def sharedApplication(self):
        return self

    def currentEvent(self):
        return self._event

    def take_key(self, kind, code):
        self._event = SimpleNamespace(type=lambda: kind, keyCode=lambda: code)

    def run(self):
        """It calls Python from C, which drops any exception."""
        from_c = ctypes.CFUNCTYPE(None)
        self._running = True
        while self._running:
            from_c(lambda: self._x11_loop.step(self.timer.interval))()
            while self.posted:
                from_c(self.posted.pop(0))()
            from_c(self.timer.fire)()

    def stop_(self, sender):
        self._running = False

    def terminate_(self, sender):
        should = self.delegate_methods.get("applicationShouldTerminate_")
        if should is None or should(None, sender):
            os._exit(TERMINATED)


def darwin_library(application, fire):
    """What ``pyglet.libs.darwin`` would be. A timer calls ``fire``."""

    def start_timer(interval, *_):
        application.timer = MagicMock(interval=interval, fire=fire)
        return application.timer

    def add_method(function):
        application.delegate_methods[function.__name__] = function

    timers = MagicMock(scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_=start_timer)
    classes = {"NSApplication": application, "NSTimer": timers}
    cocoapy = MagicMock()
    cocoapy.runtime.get_chip_model = lambda: "Apple M1"
    cocoapy.ObjCClass = lambda name: classes.get(name) or MagicMock()
    subclass = MagicMock(method=lambda encoding: add_method)
    return MagicMock(cocoapy=cocoapy, PyObjectEncoding=b"", ObjCSubclass=lambda *_: subclass)
