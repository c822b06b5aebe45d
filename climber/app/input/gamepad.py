"""Any gamepad that is plugged in, as two sticks and some named buttons."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

DEAD_ZONE = 0.2  # of a stick's travel
PULLED, LET_GO = 0.55, 0.35  # of a trigger's


class Gamepad:
    """Reports presses by name. The d-pad and triggers are buttons too: ``up``, ``lefttrigger``."""

    def __init__(self, press: Callable[[str], None], release: Callable[[str], None]) -> None:
        self._press = press
        self._release = release
        self.left = self.right = (0.0, 0.0)  # right and up, -1 to 1
        self.down: set[str] = set()
        self._controllers: list[Any] = []
        self._manager: Any = None
        self._searched = False

    def search(self) -> None:
        """Look for devices, once. It is slow, so it is left until after the first frame."""
        if self._searched:
            return
        self._searched = True
        # A system with no input devices raises one of several errors, and has no gamepad.
        with suppress(Exception):
            from pyglet.input import ControllerManager

            self._manager = ControllerManager()
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def close(self) -> None:
        while self._controllers:
            with suppress(Exception):  # it may have been unplugged
                self._controllers.pop().close()

    def on_connect(self, controller: Any) -> None:
        from pyglet.input import DeviceException

        with suppress(DeviceException):
            controller.open()
            controller.push_handlers(self)
            self._controllers.append(controller)

    def on_disconnect(self, controller: Any) -> None:
        self.left = self.right = (0.0, 0.0)
        for button in list(self.down):
            self._set(button, False)

    def on_button_press(self, controller: Any, button: str) -> None:
        self._set(button, True)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._set(button, False)

    def on_dpad_motion(self, controller: Any, way: Any) -> None:
        for button, amount in (("left", -way.x), ("right", way.x), ("down", -way.y), ("up", way.y)):
            self._set(button, amount > 0.5)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._set(trigger, value > (LET_GO if trigger in self.down else PULLED))

    def on_stick_motion(self, controller: Any, stick: str, way: Any) -> None:
        travel = math.hypot(way.x, way.y)
        share = max(min(travel, 1.0) - DEAD_ZONE, 0.0) / (1 - DEAD_ZONE) / max(travel, DEAD_ZONE)
        if stick == "leftstick":
            self.left = round(way.x * share, 1), round(way.y * share, 1)  # a resting thumb is still
        else:
            self.right = way.x * share, way.y * share

    def _set(self, button: str, down: bool) -> None:
        if down != (button in self.down):
            self.down ^= {button}
            (self._press if down else self._release)(button)
