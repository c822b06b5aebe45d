"""A stand-in for as much of AppKit as pyglet's event loop and the game's window call on."""

# ruff: noqa: N802, N815 - the names are Objective-C's

import ctypes
import os
from types import SimpleNamespace
from unittest.mock import MagicMock

KEY_DOWN, KEY_UP, FLAGS_CHANGED = 10, 11, 12
TERMINATED = 70  # the exit status of a process that AppKit has ended, with no clean-up


class Menu:
    """An NSMenu, or an item of one."""

    def __init__(self, action=None, key=""):
        self.action, self.key, self.items, self.below = action, key, [], None

    @classmethod
    def alloc(cls):
        return cls()

    separatorItem = alloc

    def init(self):
        return self

    def initWithTitle_action_keyEquivalent_(self, title, action, key):
        return Menu(action, key)

    def addItem_(self, item):
        self.items.append(item)

    def itemAtIndex_(self, index):
        return self.items[index]

    def indexOfItemWithTarget_andAction_(self, target, action):
        return next((i for i, item in enumerate(self.items) if item.action == action), -1)

    def setSubmenu_(self, menu):
        self.below = menu

    def submenu(self):
        return self.below

    def setAction_(self, action):
        self.action = action

    def setKeyEquivalent_(self, key):
        self.key = key

    def release(self):
        pass


class Application:
    """NSApp. Its events come from X11, and from ``posted``."""

    def __init__(self, x11_loop):
        self._x11_loop, self._running = x11_loop, False
        self._menu = self._event = self.timer = None
        self.posted = []

    def __getattr__(self, selector):
        assert not selector.startswith("nextEvent"), "to fetch events by hand is broken on an M1"
        return MagicMock(return_value=None)

    def sharedApplication(self):
        return self

    def mainMenu(self):
        return self._menu

    def setMainMenu_(self, menu):
        self._menu = menu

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
        os._exit(TERMINATED)


def darwin_library(application, fire):
    """What ``pyglet.libs.darwin`` would be. A timer calls ``fire``."""

    def start_timer(interval, *_):
        application.timer = MagicMock(interval=interval, fire=fire)
        return application.timer

    timers = MagicMock(scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_=start_timer)
    classes = {"NSApplication": application, "NSMenu": Menu, "NSMenuItem": Menu, "NSTimer": timers}
    cocoapy = MagicMock(get_selector=str, CFSTR=str)
    cocoapy.ObjCClass = lambda name: classes.get(name) or MagicMock()
    return MagicMock(cocoapy=cocoapy, PyObjectEncoding=b"")
